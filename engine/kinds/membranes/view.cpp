#include "kinds/membranes/view.h"

#include <bit>

namespace tessera::membrane {
namespace {

Word keyOf(Index symbol) {
    return scramble(static_cast<Word>(symbol)) | 1U;
}

} // namespace

void TermLists::add(std::span<const Term> more, Word factor) {
    for (Term term : more) {
        term.weight *= factor;
        terms.push_back(term);
    }
}

View::View(const System& system, Launcher& launcher, Configuration outer, Index rows,
           Symbols symbols, std::span<const Index> parents)
    : system_(system), launcher_(launcher), outer_(std::move(outer)), rows_(rows),
      symbols_(std::move(symbols)), parents_(parents) {}

TermLists View::listsOfSymbols() const {
    TermLists lists;
    for (const auto& [symbol, terms] : symbols_) {
        lists.add(terms);
        lists.endList();
    }
    return lists;
}

Membrane View::membraneAt(Index number) const {
    const Index row = number - std::ssize(outer_);
    if (row < 0) {
        return outer_[number];
    }
    const TermLists lists = listsOfSymbols();
    const WordMemory counts = launcher_.allocate(static_cast<double>(lists.count()), "a membrane");
    launcher_.begin(0);
    launcher_.launch(ReadRow{lists.stagedOn(launcher_, rows_), lists.count(), row, counts.get()},
                     lists.count());
    launcher_.finish();

    Membrane membrane{.parent = parents_.empty() ? usualParent() : parents_[row]};
    auto symbol = symbols_.begin();
    for (const Word count : launcher_.read(counts.get(), lists.count())) {
        system_.put((symbol++)->first, static_cast<Count>(count), membrane);
    }
    return membrane;
}

Configuration View::configuration() const {
    Configuration all;
    for (Index number = 0; number < membranes(); ++number) {
        all.push_back(membraneAt(number));
    }
    return all;
}

std::uint64_t View::checksum() const {
    TermLists mix;
    for (const auto& [symbol, terms] : symbols_) {
        mix.add(terms, keyOf(symbol));
    }
    mix.endList();
    launcher_.begin(1);
    launcher_.launch(HashRows{mix.stagedOn(launcher_, rows_), std::ssize(outer_)}, groups());
    Word sum = launcher_.finish().front();

    for (Index number = 0; number < std::ssize(outer_); ++number) {
        Word mixed = keyOf(system_.tagOf(outer_[number].label, outer_[number].charge));
        for (const auto& [object, count] : outer_[number].objects) {
            mixed += keyOf(object) * count;
        }
        sum += hashOfMembrane(number, mixed);
    }
    for (Index row = 0; row < std::ssize(parents_); ++row) {
        sum += parents_[row] != usualParent() ? hashOfMembrane(~row, parents_[row]) : 0;
    }
    return sum;
}

const std::map<Index, Index>& View::holders() const {
    if (holders_) {
        return *holders_;
    }
    const TermLists lists = listsOfSymbols();
    launcher_.begin(lists.count());
    launcher_.launch(CountHolders{lists.stagedOn(launcher_, rows_)}, groups(), lists.count());
    std::map<Index, Index> found;
    auto next = symbols_.begin();
    for (const Word rows : launcher_.finish()) {
        if (const Index symbol = (next++)->first; rows > 0 && system_.isObject(symbol)) {
            found[symbol] = static_cast<Index>(rows);
        }
    }
    for (Index number = 0; number < std::ssize(outer_); ++number) {
        for (const Amount& amount : outer_[number].objects) {
            found[amount.item] += number != kEnvironment ? 1 : 0;
        }
    }
    return holders_.emplace(std::move(found));
}

TermLists View::listsOfObjects() const {
    TermLists lists;
    for (const auto& [object, count] : holders()) {
        if (const auto found = symbols_.find(object); found != symbols_.end()) {
            lists.add(found->second);
        }
        for (Index number = 0; number < std::ssize(outer_); ++number) {
            if (const Count held = outer_[number].objects[object]; held > 0) {
                lists.terms.push_back({.weight = static_cast<Word>(held),
                                       .form = Term::Form::OneRow,
                                       .row = number - std::ssize(outer_)});
            }
        }
        lists.endList();
    }
    return lists;
}

TermLists View::listOf(const Score& score) const {
    TermLists list{{{static_cast<Word>(score.base)}}};
    for (const auto& [object, weight] : score.weights) {
        if (const auto found = symbols_.find(object); found != symbols_.end()) {
            list.add(found->second, weight);
        }
    }
    list.endList();
    return list;
}

std::vector<Index> View::rowsWithTop(const Score& score, Index most) const {
    const TermLists list = listOf(score);
    const WordMemory found =
        launcher_.allocate(static_cast<double>(padded(groups())), "the search");
    launcher_.begin(0);
    launcher_.launch(
        FindRows{list.stagedOn(launcher_, rows_), static_cast<Word>(score.top), found.get()},
        groups());
    launcher_.finish();

    std::vector<Index> rows;
    Index first = 0;
    for (Word bits : launcher_.read(found.get(), groups())) {
        for (; bits != 0 && std::ssize(rows) < most; bits &= bits - 1) {
            rows.push_back(first + std::countr_zero(bits));
        }
        first += kWordCells;
    }
    return rows;
}

} // namespace tessera::membrane
