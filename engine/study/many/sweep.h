#pragma once

#include "study/many/mapped_study.h"
#include "study/many/sweep_plan.h"

namespace tessera {

/// A run of a model for each combination of some values.
class ParameterSweep final : public MappedStudy {
public:
    struct Row {
        /// These are numbers, in full. They are empty if the run failed.
        std::string generation;
        std::map<std::string, std::string> reports;
        std::string failure;
        Image picture;
    };

    /// Throws InputError for whatever would fail in every run.
    explicit ParameterSweep(SweepPlan plan);
    static Mapper mapper(Message& recipe, const Execution& execution);

    /// By run.
    const std::map<Index, Row>& rows() const { return rows_; }
    std::string csv() const;
    /// The pictures, with the first axis across and the second upwards. Throws Error.
    void saveContactSheet(const std::filesystem::path& path) const;

private:
    Message recipe() const override;
    void reduce(RunBatch& batch) override;
    nlohmann::json identity() const override;
    nlohmann::json results() const override;
    void restore(const nlohmann::json& results) override;

    SweepPlan plan_;
    std::shared_ptr<const Model> model_;
    std::map<Index, Row> rows_;
};

/// In pixels. Throws InputError if the sweep does not suit a contact sheet.
Index pictureSideFor(const SweepPlan& plan);

} // namespace tessera
