#include "kinds/stencils/fourier/factor_inputs.h"

#include "kinds/stencils/compiler/loop_sums.h"
#include "kinds/stencils/kernels/call.h"

namespace tessera::stencil {
namespace {

class InputFinder {
public:
    explicit InputFinder(const Program& program) : program_(program) {}

    FactorInputs of(const Factor& factor) {
        visit(factor);
        for (const Transform& transform : program_.transforms) {
            inputs_.layers.erase(transform.target);
        }
        return inputs_;
    }

private:
    void visit(const Factor& factor) {
        visit(factor.real);
        if (factor.imaginary) {
            visit(*factor.imaginary);
        }
    }

    void visit(const Operand& operand) {
        if (!operand.fill) {
            inputs_.layers.insert(operand.layer);
        } else if (fills_.insert(*operand.fill).second) {
            const Stage& stage = program_.stages[program_.stageOfFill(*operand.fill)];
            visit(stage.roots(), stage.transforms);
        }
    }

    void visit(std::vector<NodeId> roots, const std::vector<Index>& transforms) {
        for (const Index number : transforms) {
            visit(program_.transforms[number].operand);
            visit(program_.factors[program_.transforms[number].factor]);
        }
        for (const NodeId sum : loopSumsIn(program_.graph, roots)) {
            roots.push_back(program_.graph.sums[program_.graph[sum].number].body);
        }
        for (const NodeId id : program_.graph.neededBy(roots)) {
            visitLeaf(program_.graph[id]);
        }
    }

    void visitLeaf(const Node& node) {
        if (node.op == Op::Read || node.op == Op::Probe) {
            inputs_.layers.insert(node.number);
        } else if (node.op == Op::Parameter && node.number >= kFirstHostValue) {
            visitLeaf(program_.graph[program_.hostValues[node.number - kFirstHostValue]]);
        } else if (node.op == Op::StepNumber ||
                   (node.op == Op::Parameter && node.number >= kTimeBase)) {
            inputs_.hasClock = true;
        } else if ((node.op == Op::Reduced || node.op == Op::ReducedFault) &&
                   reductions_.insert(node.number).second) {
            visit(program_.reductions[node.number].roots(),
                  program_.reductions[node.number].transforms);
        }
    }

    const Program& program_;
    FactorInputs inputs_;
    /// Those that have been visited.
    std::set<Index> fills_;
    std::set<Index> reductions_;
};

} // namespace

FactorInputs inputsOf(const Program& program, const Factor& factor) {
    return InputFinder(program).of(factor);
}

} // namespace tessera::stencil
