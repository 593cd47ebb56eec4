#include "kinds/automata/quadtree/tree_records.h"

#include <utility>

namespace tessera {
namespace {

constexpr std::size_t kHeadingWords = 4;

} // namespace

void saveTree(const Quadtree& tree, const RecordSink& sink) {
    constexpr std::size_t kWordsPerRecord = 1 << 20;
    const Quadtree::Format& format = tree.format();
    std::vector<std::uint32_t> words(kHeadingWords);
    const auto flush = [&](bool isLast) {
        std::ranges::copy(
            std::array{format.planes, format.leafLevel, format.middleRow, isLast ? 1 : 0},
            words.begin());
        sink({Record::Type::Nodes, {}, rawBytesOf(std::span(words))});
        words.resize(kHeadingWords);
    };
    std::uint32_t count = 0;
    const auto add = [&](int level, std::span<const std::uint32_t> contents) {
        if (words.size() > kWordsPerRecord) {
            flush(false);
        }
        words.push_back(level);
        words.insert(words.end(), contents.begin(), contents.end());
        return ++count;
    };
    tree.fold(
        format.leafLevel, std::uint32_t{0},
        [&](NodeId leaf) {
            return add(format.leafLevel, std::span(tree.wordsOf(format.leafLevel, leaf),
                                                   Index{format.planes} * format.planeWords()));
        },
        [&](int level, const std::array<const std::uint32_t*, 4>& children) {
            return add(level, Quad{*children[0], *children[1], *children[2], *children[3]});
        });
    flush(true);
}

std::unique_ptr<Quadtree> TreeRestorer::take(const Record& record) {
    const auto all = itemsIn<std::uint32_t>(record.bytes);
    requireUndamaged(all.size() >= kHeadingWords && all[0] >= 1 && all[0] <= kPlaneLimit &&
                     (all[1] == 3 || all[1] == 4) && all[2] <= 1);
    const Quadtree::Format format{static_cast<int>(all[0]), static_cast<int>(all[1]),
                                  static_cast<int>(all[2])};
    if (!tree_) {
        tree_ = std::make_unique<Quadtree>(format);
        nodes_.assign(1, {});
    }
    requireUndamaged(tree_->format() == format);
    for (std::span words = std::span(all).subspan(kHeadingWords); !words.empty();) {
        const auto level = static_cast<int>(words.front());
        const std::size_t length =
            level == format.leafLevel ? format.planes * format.planeWords() : 4;
        requireUndamaged(level >= format.leafLevel && level <= Quadtree::kMostLevels &&
                         words.size() > length);
        LeafCells key{};
        std::ranges::copy(words.subspan(1, length), key.begin());
        for (NodeId& child : std::span(key).first(level > format.leafLevel ? 4 : 0)) {
            requireUndamaged(child < nodes_.size() &&
                             (child == 0 || nodes_[child].first == level - 1));
            child = nodes_[child].second;
        }
        nodes_.emplace_back(level, tree_->table(level).intern(key.data()));
        words = words.subspan(1 + length);
    }
    if (all[3] == 0) {
        return nullptr;
    }
    if (const auto [level, root] = std::exchange(nodes_, {}).back(); level != 0) {
        requireUndamaged(level > format.leafLevel);
        tree_->setRoot(level, root);
    }
    return std::move(tree_);
}

} // namespace tessera
