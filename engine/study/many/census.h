#pragma once

#include "model/studying/searchable.h"
#include "study/many/mapped_study.h"

namespace tessera {

struct CensusPlan {
    /// As it was typed.
    std::string rule = "B3/S23";
    Soups soups;
    Index first = 0;
    Index count = 0;

    bool operator==(const CensusPlan&) const = default;
};

/// The objects that many soups leave.
class SoupCensus final : public MappedStudy {
public:
    static constexpr Index kSoupLimit = Index{1} << 50;

    /// Throws InputError.
    explicit SoupCensus(CensusPlan plan);
    static Mapper mapper(Message& recipe, const Execution& execution);

    const CensusPlan& plan() const { return plan_; }
    std::string ruleName() const { return model_->name(); }
    const ObjectCounts& objects() const { return objects_; }
    /// As a pattern file.
    std::string soupText(Index index) const {
        return model_->expect<Searchable>().soupText(plan_.soups, index);
    }

private:
    Message recipe() const override;
    void reduce(RunBatch& batch) override;
    nlohmann::json identity() const override;
    nlohmann::json results() const override;
    void restore(const nlohmann::json& results) override;

    CensusPlan plan_;
    std::shared_ptr<const Model> model_;
    ObjectCounts objects_;
};

/// Equal counts go by their codes.
std::vector<std::pair<std::string, ObjectCount>> commonestFirst(const ObjectCounts& objects);

} // namespace tessera
