#include "base/text.h"
#include "kinds/automata/formats/readers/pattern_draft.h"
#include "kinds/automata/quadtree/tree_cells.h"
#include "kinds/automata/quadtree/tree_measures.h"

#include <fmt/format.h>

#include <charconv>

namespace tessera {
namespace {

constexpr int kMacrocellLeaf = 3;
constexpr int kMacrocellLeafSide = 8;

/// Builds the quadtree that a file lists, children first. Nothing is expanded.
class MacrocellNodes {
public:
    explicit MacrocellNodes(PatternInput& input) : input_(input) {}

    void addLeaf(std::string_view rows) {
        Block block{};
        int x = 0;
        int y = 0;
        for (std::size_t at = 0; at < rows.size(); ++at) {
            if (rows[at] == '$') {
                x = 0;
                ++y;
            } else if ((rows[at] == '.' || rows[at] == '*') && x < kMacrocellLeafSide &&
                       y < kMacrocellLeafSide) {
                block[0] |= CellWord{rows[at] == '*' ? 1U : 0U} << (y * kMacrocellLeafSide + x++);
            } else {
                input_.pointAt(rows.substr(at));
                throw InputError("expected a leaf of at most 8 rows of 8 cells, in ., * and $");
            }
        }
        addBlock(kMacrocellLeaf, block);
    }

    void addNode(std::string_view numbers) {
        const auto level = static_cast<int>(takeNumber("level", numbers, 1, Quadtree::kMostLevels));
        Quad children{};
        for (NodeId& child : children) {
            child =
                static_cast<NodeId>(level == 1 ? takeNumber("state", numbers, 0, kStateLimit - 1)
                                               : takeChild(numbers, level));
        }
        if (!input_.pointAt(trimmed(numbers)).empty()) {
            throw InputError("expected a level and only four numbers");
        }
        if (level <= kMacrocellLeaf) {
            return addBlock(level, blockOf(level, children));
        }
        lines_.push_back({level, tree_->join(level, children)});
    }

    /// The last node is the root.
    PatternCells cells() {
        const auto [level, root] = lines_.back();
        if (level > kMacrocellLeaf) {
            tree_->setRoot(level, root);
        } else if (level > 0) {
            const Index half = Index{1} << (level - 1);
            Bitmap small(Region{0, 1, 0, 1}.grown(half), tree_->format().planes);
            drawNode(*tree_,
                     {kMacrocellLeaf, level == kMacrocellLeaf ? root : leafOf(blocks_[root]),
                      small.region().origin()},
                     small);
            return {std::move(small)};
        }
        return PatternCells::of(std::move(tree_));
    }

private:
    /// Eight rows of eight cells, in each plane.
    using Block = std::array<CellWord, kPlaneLimit>;

    struct Line {
        int level;
        /// Below a leaf's level, the number of a block.
        NodeId node;
    };

    Index takeNumber(std::string_view what, std::string_view& numbers, Index least, Index most) {
        Index number = 0;
        const std::string_view rest = numbers.substr(numbers.starts_with(' ') ? 1 : 0);
        const auto [end, error] = std::from_chars(rest.begin(), rest.end(), number);
        if (error == std::errc() && (end == rest.end() || *end == ' ') && number >= least &&
            number <= most) {
            numbers = {end, rest.end()};
            return number;
        }
        numbers = trimmed(numbers);
        return wholeNumber(what, input_.pointAt(takeWord(numbers)), least, most);
    }

    NodeId takeChild(std::string_view& numbers, int level) {
        const std::string_view place = numbers;
        const Index child = takeNumber("node", numbers, 0, std::numeric_limits<NodeId>::max());
        const bool isEarlier = child < std::ssize(lines_);
        if (child != 0 && (!isEarlier || lines_[child].level != level - 1)) {
            input_.pointAt(trimmed(place));
            throw InputError(
                isEarlier
                    ? fmt::format("node {} is not of level {}", child, level - 1)
                    : fmt::format(
                          "node {} has not been defined yet: a node may refer only to earlier ones",
                          child));
        }
        return lines_[child].node;
    }

    Block blockOf(int level, const Quad& children) const {
        Block block{};
        for (int child = 0; child < 4; ++child) {
            const Point offset = childOffset(level, child);
            for (int plane = 0; plane < kPlaneLimit; ++plane) {
                const CellWord bits =
                    level == 1 ? (children[child] >> plane) & 1U : blocks_[children[child]][plane];
                block[plane] |= bits << (offset.y * kMacrocellLeafSide + offset.x);
            }
        }
        return block;
    }

    void addBlock(int level, const Block& block) {
        int planes = kPlaneLimit;
        while (planes > 1 && block[planes - 1] == 0) {
            --planes;
        }
        if (planes > tree_->format().planes) {
            deepen(planes);
        }
        if (level == kMacrocellLeaf) {
            return lines_.push_back({level, leafOf(block)});
        }
        lines_.push_back({level, static_cast<NodeId>(blocks_.size())});
        blocks_.push_back(block);
    }

    NodeId leafOf(const Block& block) {
        LeafCells cells{};
        std::memcpy(cells.data(), block.data(), sizeof block);
        return tree_->leaf(cells);
    }

    /// Gives the tree more planes. Nodes are made again in order, so they keep their numbers.
    void deepen(int planes) {
        auto deeper = std::make_shared<Quadtree>(Quadtree::Format{planes, kMacrocellLeaf});
        for (int level = kMacrocellLeaf; level <= tree_->highestLevel(); ++level) {
            for (NodeId node = 1; node < tree_->nodesAt(level); ++node) {
                LeafCells key{};
                std::copy_n(tree_->wordsOf(level, node), tree_->table(level).keyWords(),
                            key.begin());
                deeper->table(level).intern(key.data());
            }
        }
        tree_ = std::move(deeper);
    }

    PatternInput& input_;
    std::shared_ptr<Quadtree> tree_ =
        std::make_shared<Quadtree>(Quadtree::Format{1, kMacrocellLeaf});
    /// Line 0 and block 0 are empty, at any level.
    std::vector<Line> lines_{{0, 0}};
    std::vector<Block> blocks_{Block{}};
};

} // namespace

Pattern readMacrocell(PatternDraft& draft) {
    PatternInput& input = draft.input();
    MacrocellNodes nodes(input);
    bool begun = false;
    draft.spoilScan();
    while (const auto line = input.nextLine()) {
        const std::string_view text = input.pointAt(trimmed(*line));
        const std::string mark =
            text.starts_with('#') || !begun ? lowerCase(text.substr(0, 3)) : "";
        if (!begun || text.empty()) {
            begun = begun || mark == "[m2";
        } else if (mark == "#r ") {
            draft.setRule(std::string(input.pointAt(trimmed(text.substr(2)))));
        } else if (mark == "#g ") {
            draft.setGeneration(input.pointAt(trimmed(text.substr(2))));
        } else if (mark == "#c ") {
            draft.addProse(text.substr(3));
        } else if (text.starts_with("#FRAME")) {
            throw InputError("this is a Golly timeline: save one of its frames as a pattern");
        } else if (text.starts_with('#')) {
            draft.addComment(std::string(text));
        } else if (text.front() >= '0' && text.front() <= '9') {
            nodes.addNode(text);
        } else {
            nodes.addLeaf(text);
        }
    }
    return draft.finish(nodes.cells(), true);
}

} // namespace tessera
