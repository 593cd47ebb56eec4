#pragma once

#include "base/errors.h"
#include "device/execution.h"

#include <cstring>
#include <span>
#include <string>
#include <vector>

namespace tessera {

/// Values on their way between processes of one build. They are taken in the order they were put.
class Message {
public:
    Message() = default;
    explicit Message(std::string bytes) : bytes_(std::move(bytes)) {}

    template <class... Items> static Message of(const Items&... items) {
        Message message;
        (message.put(items), ...);
        return message;
    }

    template <class Value> void put(const Value& value) { putItems(std::span(&value, 1)); }
    template <class Item> void put(const std::vector<Item>& items) { putList(items); }
    void put(const std::string& text) { putList(text); }
    void put(const std::vector<Message>& parts) {
        put(parts.size());
        for (const Message& part : parts) {
            put(part.bytes_);
        }
    }
    /// Writes only the settings that concern a single device.
    void put(const Execution& device) {
        bytes_ += of(device.backend, device.threads, device.schedule, device.instructionSet,
                     device.skip, device.deviceMemory)
                      .bytes_;
    }
    /// Writes items without their count, so `takeItems` must be given room for just as many.
    template <class Item> void putItems(std::span<const Item> items) {
        static_assert(std::is_trivially_copyable_v<Item>);
        bytes_.append(reinterpret_cast<const char*>(items.data()), items.size_bytes());
    }
    template <class Item> void takeItems(std::span<Item> items) {
        if (items.size_bytes() > bytes_.size() - taken_) {
            throw Error("a message between ranks is cut short");
        }
        taken_ += bytes_.copy(reinterpret_cast<char*>(items.data()), items.size_bytes(), taken_);
    }

    template <class Value> Value take() {
        Value value{};
        takeInto(value);
        return value;
    }

    Message operator+(const Message& more) const { return Message(bytes_ + more.bytes_); }
    const std::string& bytes() const { return bytes_; }
    bool empty() const { return bytes_.empty(); }

private:
    template <class List> void putList(const List& list) {
        put(list.size());
        putItems(std::span(list.data(), list.size()));
    }

    template <class List> void takeList(List& list) {
        list.resize(take<std::size_t>());
        takeItems(std::span(list.data(), list.size()));
    }
    template <class Value> void takeInto(Value& value) { takeItems(std::span(&value, 1)); }
    template <class Item> void takeInto(std::vector<Item>& items) { takeList(items); }
    void takeInto(std::string& text) { takeList(text); }
    void takeInto(std::vector<Message>& parts) {
        parts.resize(take<std::size_t>());
        for (Message& part : parts) {
            takeInto(part.bytes_);
        }
    }
    void takeInto(Execution& device) {
        device = {take<Backend>(),  take<int>(),
                  take<Schedule>(), take<std::optional<InstructionSet>>(),
                  take<bool>(),     take<Index>()};
    }

    std::string bytes_;
    std::size_t taken_ = 0;
};

} // namespace tessera
