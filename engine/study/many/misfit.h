#pragma once

#include "distribute/runs/run_pool.h"
#include "study/many/model_runner.h"
#include "study/many/series_table.h"

namespace tessera {

/// What a fit makes small.
struct FitGoal {
    enum class Kind { Report, Field, Series };

    Kind kind = Kind::Report;
    /// Of the report or the field.
    std::string name;
    /// Of the data.
    std::string file;
    /// A series has its own.
    std::optional<Index> steps;
};

/// Runs a model, and holds it against a goal. The data stay here from one run to the next.
class Misfit {
public:
    struct Result {
        /// The report, or the mean of the squares of the residuals.
        double objective = 0;
        std::vector<double> residuals;
        /// Empty unless the run blew up.
        std::string failure;
    };

    /// Throws InputError if the data do not suit the model.
    Misfit(ModelRunner runner, FitGoal goal, std::vector<std::string> names);

    /// A batch holds the values of the parameters, and comes back with `resultIn` it.
    static Message recipe(const ModelOptions& options, const FitGoal& goal,
                          const std::vector<std::string>& names);
    static Mapper mapper(Message& recipe, const Execution& execution);
    static Result resultIn(RunBatch& batch);

    /// For these values of the named parameters. Throws Cancelled.
    Result at(const std::vector<double>& values, const Interrupt& interrupt);

private:
    void readField();
    Result measure(Simulation& simulation, const Interrupt& interrupt) const;

    ModelRunner runner_;
    FitGoal goal_;
    std::vector<std::string> names_;
    std::vector<double> cells_;
    SeriesTable series_;
};

} // namespace tessera
