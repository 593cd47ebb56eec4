#include "distribute/teams/member.h"

#include "base/stopwatch.h"
#include "distribute/cuttable_model.h"
#include "model/kind.h"

namespace tessera {

void Member::serve() {
    while (!leaving_) {
        team_.send(0, obey(team_.receive(0)));
    }
}

Message Member::obey(Message order) {
    const auto failed = [](Outcome outcome, const std::string& cause) {
        return Message::of(outcome, cause);
    };
    try {
        const auto kind = order.take<Order>();
        Message answer = Message::of(Outcome::Done);
        carryOut(kind, order.take<Index>(), order, answer);
        return answer;
    } catch (const MemoryError& error) {
        return failed(Outcome::NoMemory, error.what());
    } catch (const InputError& error) {
        return failed(Outcome::BadInput, error.what());
    } catch (const UnavailableError& error) {
        return failed(Outcome::Unavailable, error.what());
    } catch (const DeviceError& error) {
        return failed(Outcome::Lost, error.what());
    } catch (const std::bad_alloc&) {
        return failed(Outcome::NoMemory, "out of memory");
    } catch (const std::exception& error) {
        return failed(Outcome::Failed, error.what());
    }
}

void Member::carryOut(Order order, Index number, Message& details, Message& answer) {
    double untold = 0;
    const bool fills =
        order == Order::Fill || order == Order::Write || order == Order::ReadSnapshot;
    const bool outputs = order >= Order::Read && order <= Order::WriteSnapshot;
    const ScopedTimer timer(fills ? seconds_.fill : (outputs ? seconds_.output : untold));
    switch (order) {
    case Order::Create:
        return answer.put(create(number, details));
    case Order::Inherit:
        if (const auto old = blocks_.find(details.take<Index>()); old != blocks_.end()) {
            blocks_.at(number)->inherit(*old->second);
        }
        return;
    case Order::Destroy:
        blocks_.erase(number);
        pools_.erase(number);
        return;
    case Order::Advance: {
        const BlockCosts costs = blocks_.at(number)->advance(details, answer);
        seconds_.evolve += costs.stepping;
        seconds_.halo += costs.halo + costs.waiting;
        return answer.put(costs);
    }
    case Order::StartRuns:
        return answer.put(startRuns(number, details));
    case Order::TradeRuns: {
        const auto seconds = details.take<double>();
        return putBatches(answer, pools_.at(number).trade(takeBatches(details), seconds));
    }
    case Order::Report:
        return answer.put(seconds_);
    case Order::Leave:
        leaving_ = true;
        return;
    default:
        blocks_.at(number)->obey(order, details, answer);
    }
}

Index Member::startRuns(Index number, Message& details) {
    const Message recipe(details.take<std::string>());
    auto algorithm = details.take<std::string>();
    auto execution = details.take<Execution>();
    execution.algorithm = std::move(algorithm);
    return pools_.try_emplace(number, mappers_, recipe, execution, details.take<Index>())
        .first->second.threads();
}

BlockStatus Member::create(Index number, Message& details) {
    const auto family = details.take<std::string>();
    const auto keys = details.take<std::string>();
    if (!model_ || keys_.value_or(keys) != keys) {
        model_ = kindOfFamily(family).modelOf(keysIn(keys));
        keys_ = keys;
    }
    const auto execution = details.take<Execution>();
    const Cutting cutting{details.take<Triple>(), details.take<std::vector<double>>()};
    auto block = model_->expect<CuttableModel>().makeBlock(cutting, details, team_, execution);
    return blocks_.emplace(number, std::move(block)).first->second->status();
}

} // namespace tessera
