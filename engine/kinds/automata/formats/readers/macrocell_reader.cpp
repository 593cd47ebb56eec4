#include "kinds/automata/formats/macrocell.h"
#include "kinds/automata/formats/readers/pattern_draft.h"
#include "kinds/automata/formats/readers/run_collector.h"

#include <fmt/format.h>

namespace tessera {
namespace {

using macrocell::childOffset;
using macrocell::kLeafLevel;
using macrocell::kLeafSide;

/// The largest square whose coordinates are kept.
constexpr int kWidestLevel = 60;

/// A quadtree whose equal nodes are shared. Nothing is expanded until its size is known.
class Quadtree {
public:
    void addLeaf(PatternInput& input, std::string_view rows) {
        Node node{.level = kLeafLevel, .children = {static_cast<Index>(blocks_.size())}};
        Block& block = blocks_.emplace_back();
        Point next;
        for (std::size_t at = 0; at < rows.size(); ++at) {
            const char symbol = input.pointAt(rows.substr(at)).front();
            if (symbol == '$') {
                next = {0, next.y + 1};
                continue;
            }
            if ((symbol != '.' && symbol != '*') || next.x >= kLeafSide || next.y >= kLeafSide) {
                throw InputError("expected a leaf of at most 8 rows of 8 cells, in ., * and $");
            }
            if (symbol == '*') {
                block[0] |= CellWord{1} << (next.y * kLeafSide + next.x);
                node.bounds = node.bounds.united(Region::at(next, {1, 1}));
                node.highest = 1;
            }
            ++next.x;
        }
        nodes_.push_back(node);
    }

    void addNode(PatternInput& input, std::string_view numbers) {
        constexpr Index kMostLevels = 1 << 20;
        Node node{.level =
                      static_cast<int>(wholeNumber("level", takeWord(numbers), 1, kMostLevels))};
        for (Index& child : node.children) {
            const std::string_view digits = input.pointAt(takeWord(numbers));
            child = node.level == 1 ? wholeNumber("state", digits, 0, kStateLimit - 1)
                                    : wholeNumber("node", digits, 0, std::ssize(nodes_) - 1);
            if (node.level > 1 && child != 0 && nodes_[child].level != node.level - 1) {
                throw InputError(fmt::format("node {} is not of level {}", child, node.level - 1));
            }
        }
        if (!input.pointAt(numbers).empty()) {
            throw InputError("expected a level and only four numbers");
        }
        add(node);
    }

    Bitmap expand(const ReadOptions& options) {
        while (nodes_.back().level > kWidestLevel) {
            addMiddleOfRoot();
        }
        const Node& root = nodes_.back();
        if (root.bounds.empty()) {
            return {};
        }
        const Point corner = macrocell::rootSquare(root.level).origin();
        requireRoomFor(root.bounds, planes_, options.availableBytes);
        if (CellScan* scan = options.scan) {
            scan->bounds = root.bounds.moved(corner);
            scan->highestState = root.highest;
            handOver(root, corner, *scan);
            return {};
        }
        Bitmap cells(root.bounds.moved(corner), planes_);
        draw(root, corner, cells);
        return cells;
    }

private:
    /// Eight rows of eight cells, in each plane.
    using Block = std::array<CellWord, kPlaneLimit>;

    struct Node {
        int level = 0;
        /// Up to a leaf's level, the first is the number of its block instead.
        std::array<Index, 4> children{};
        /// Of the live cells, from the node's corner. Above kWidestLevel, only whether there are
        /// any.
        Region bounds;
        State highest = 0;
    };

    void add(Node node) {
        Block block{};
        for (int index = 0; index < 4; ++index) {
            const Index child = node.children[index];
            const Point offset = childOffset(std::min(node.level, kWidestLevel), index);
            const Region cell = child != 0 ? Region{0, 0, 1, 1} : Region{};
            const Region inner = node.level == 1 ? cell : nodes_[child].bounds;
            if (inner.empty()) {
                continue;
            }
            node.highest = std::max(node.highest, node.level == 1 ? static_cast<State>(child)
                                                                  : nodes_[child].highest);
            node.bounds =
                node.level > kWidestLevel ? cell : node.bounds.united(inner.moved(offset));
            for (int plane = 0; plane < kPlaneLimit && node.level <= kLeafLevel; ++plane) {
                const CellWord bits = node.level == 1
                                          ? planeOf(static_cast<State>(child), plane) & 1U
                                          : blocks_[nodes_[child].children[0]][plane];
                block[plane] |= bits << (offset.y * kLeafSide + offset.x);
                planes_ = bits != 0 ? std::max(planes_, plane + 1) : planes_;
            }
        }
        if (node.level <= kLeafLevel) {
            node.children = {std::ssize(blocks_)};
            blocks_.push_back(block);
        }
        nodes_.push_back(node);
    }

    /// A small pattern can lie at the centre of a vast root.
    void addMiddleOfRoot() {
        const Node root = nodes_.back();
        Node middle{.level = root.level - 1};
        for (int outer = 0; outer < 4; ++outer) {
            for (int inner = 0; inner < 4; ++inner) {
                const Index node = nodes_[root.children[outer]].children[inner];
                if (inner == 3 - outer) {
                    middle.children[outer] = node;
                } else if (!nodes_[node].bounds.empty()) {
                    throw InputError(fmt::format("the pattern reaches 2^{} cells from the origin, "
                                                 "past the limit of 2^48",
                                                 root.level - 2));
                }
            }
        }
        add(middle);
    }

    void handOver(const Node& node, Point corner, const CellScan& scan) const {
        constexpr int kPieceLevel = 12;
        if (node.bounds.empty() || !scan.take) {
            return;
        }
        if (node.level <= kPieceLevel) {
            Bitmap piece(node.bounds.moved(corner), planes_);
            draw(node, corner, piece);
            scan.take(piece);
            return;
        }
        for (int index = 0; index < 4; ++index) {
            handOver(nodes_[node.children[index]], corner + childOffset(node.level, index), scan);
        }
    }

    void draw(const Node& node, Point corner, Bitmap& cells) const {
        if (node.bounds.empty()) {
            return;
        }
        if (node.level > kLeafLevel) {
            for (int index = 0; index < 4; ++index) {
                draw(nodes_[node.children[index]], corner + childOffset(node.level, index), cells);
            }
            return;
        }
        for (int plane = 0; plane < planes_; ++plane) {
            for (Index row = node.bounds.top; row < node.bounds.bottom; ++row) {
                cells.merge(corner + Point{0, row}, plane,
                            (blocks_[node.children[0]][plane] >> (row * kLeafSide)) & 0xFFU);
            }
        }
    }

    /// Node 0 is empty, at any level.
    std::deque<Node> nodes_{Node{}};
    std::deque<Block> blocks_;
    int planes_ = 1;
};

} // namespace

Pattern readMacrocell(PatternDraft& draft) {
    PatternInput& input = draft.input();
    Quadtree tree;
    bool begun = false;
    while (const auto line = input.nextLine()) {
        const std::string_view text = input.pointAt(trimmed(*line));
        const std::string mark = lowerCase(text.substr(0, 3));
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
            tree.addNode(input, text);
        } else {
            tree.addLeaf(input, text);
        }
    }
    return draft.finish(tree.expand(draft.options()), true);
}

} // namespace tessera
