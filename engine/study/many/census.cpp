#include "study/many/census.h"

#include "base/text.h"
#include "model/kind.h"

#include <nlohmann/json.hpp>

namespace tessera {
namespace {

std::shared_ptr<const Model> modelOfRule(const std::string& rule) {
    return loadScenario({.rule = rule, .density = 0}).model;
}

/// Some milliseconds' worth, unless that would leave threads idle.
Index soupsInBatch(Index count) {
    return std::clamp<Index>(count / 256, 1, 256);
}

} // namespace

SoupCensus::SoupCensus(CensusPlan plan)
    : MappedStudy(plan.first, plan.count, soupsInBatch(plan.count)), plan_(std::move(plan)),
      model_(modelOfRule(plan_.rule)) {
    soupText(plan_.first);
    for (const std::string& name : model_->expect<Searchable>().symmetries()) {
        if (lowerCase(name) == lowerCase(plan_.soups.symmetry)) {
            plan_.soups.symmetry = name;
        }
    }
}

Message SoupCensus::recipe() const {
    return Message::of(StudyKind::Census, plan_.rule, plan_.soups.root, plan_.soups.symmetry);
}

Mapper SoupCensus::mapper(Message& recipe, const Execution& execution) {
    const std::shared_ptr counter =
        modelOfRule(recipe.take<std::string>())->expect<Searchable>().makeCounter(execution);
    const Soups soups{recipe.take<std::string>(), recipe.take<std::string>()};
    return [=](const RunBatch& batch, const std::atomic<bool>& cancelled) {
        const ObjectCounts objects = counter->inSoups(soups, batch.first, batch.count, cancelled);
        Message found = Message::of(objects.size());
        for (const auto& [code, own] : objects) {
            found.put(code);
            found.put(own.count);
            found.put(own.samples);
        }
        return found;
    };
}

void SoupCensus::reduce(RunBatch& batch) {
    for (auto left = batch.contents.take<std::size_t>(); left > 0; --left) {
        auto& [count, samples] = objects_[batch.contents.take<std::string>()];
        count += batch.contents.take<Index>();
        std::ranges::copy(batch.contents.take<std::vector<Index>>(), std::back_inserter(samples));
        std::ranges::sort(samples);
        samples.resize(std::min(samples.size(), ObjectCount::kMostSamples));
    }
}

nlohmann::json SoupCensus::identity() const {
    return {{"command", "census"},
            {"rule", ruleName()},
            {"root", plan_.soups.root},
            {"symmetry", plan_.soups.symmetry}};
}

nlohmann::json SoupCensus::results() const {
    auto all = nlohmann::json::object();
    for (const auto& [code, own] : objects_) {
        all[code] = {{"count", own.count}, {"samples", own.samples}};
    }
    return all;
}

void SoupCensus::restore(const nlohmann::json& results) {
    for (const auto& [code, own] : results.items()) {
        objects_[code] = {own.at("count").get<Index>(),
                          own.at("samples").get<std::vector<Index>>()};
    }
}

std::vector<std::pair<std::string, ObjectCount>> commonestFirst(const ObjectCounts& objects) {
    std::vector<std::pair<std::string, ObjectCount>> sorted(objects.begin(), objects.end());
    std::ranges::stable_sort(sorted, std::greater(),
                             [](const auto& each) { return each.second.count; });
    return sorted;
}

} // namespace tessera
