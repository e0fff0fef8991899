// The byte encoding of messages. A struct takes part by listing its members in a static `fields` function.
//
// Integers, enumerations and booleans are LEB128; strings and vectors start with their length; an optional
// starts with a boolean, a variant with the index of its alternative; a struct is its fields in order.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

namespace irscope::protocol {

template <typename T>
concept Scalar = std::integral<T> || std::is_enum_v<T>;

template <typename T>
concept Record = requires(T& record) { T::fields(record); };

/// The bytes are complete once it is destroyed.
class Encoder {
public:
    explicit Encoder(std::string& bytes) : bytes_(bytes) {}
    Encoder(const Encoder&) = delete;
    Encoder& operator=(const Encoder&) = delete;
    ~Encoder() { flush(); }

    void put(Scalar auto scalar) {
        if (next_ > numbers_.end() - kLongestNumber)
            flush();
        char* next = next_;
        auto rest = static_cast<std::uint64_t>(scalar);
        for (; rest >= 0x80; rest >>= 7)
            *next++ = static_cast<char>(rest | 0x80);
        *next++ = static_cast<char>(rest);
        next_ = next;
    }

    void put(const std::string& text) {
        put(text.size());
        if (text.empty())
            return;
        flush();
        bytes_ += text;
    }

    template <typename T>
    void put(const std::vector<T>& items) {
        put(items.size());
        for (const T& item : items)
            put(item);
    }

    template <typename T>
    void put(const std::optional<T>& value) {
        put(value.has_value());
        if (value)
            put(*value);
    }

    template <typename... Ts>
    void put(const std::variant<Ts...>& choice) {
        put(choice.index());
        std::visit([this](const auto& value) { this->put(value); }, choice);
    }

    template <Record T>
    void put(const T& record) {
        std::apply([this](const auto&... field) { (this->put(field), ...); }, T::fields(record));
    }

private:
    static constexpr int kLongestNumber = 10;

    void flush() { bytes_.append(numbers_.data(), std::exchange(next_, numbers_.data())); }

    std::string& bytes_;
    std::array<char, 128> numbers_{}; ///< a string is slow to grow byte by byte
    char* next_ = numbers_.data();
};

/// Every `get` returns false on bytes that are cut short or make no sense.
class Decoder {
public:
    explicit Decoder(std::string_view bytes) : rest_(bytes) {}

    bool atEnd() const { return rest_.empty(); }

    template <Scalar T>
    bool get(T& scalar) {
        std::uint64_t value = 0;
        for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
            const auto byte = static_cast<std::uint8_t>(rest_.front());
            rest_.remove_prefix(1);
            value |= std::uint64_t{byte & 0x7fU} << shift;
            if (byte < 0x80) {
                scalar = static_cast<T>(value);
                return true;
            }
        }
        return false;
    }

    bool get(std::string& text) {
        std::size_t size = 0;
        if (!getLength(size))
            return false;
        if (size != 0 || !text.empty())
            text = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return true;
    }

    template <typename T>
    bool get(std::vector<T>& items) {
        std::size_t size = 0;
        bool good = getLength(size);
        if (good && Scalar<T>)
            items.reserve(size);
        while (good && items.size() < size)
            good = get(items.emplace_back());
        return good;
    }

    template <typename T>
    bool get(std::optional<T>& value) {
        bool present = false;
        return get(present) && (!present || get(value.emplace()));
    }

    template <typename... Ts>
    bool get(std::variant<Ts...>& choice) {
        std::size_t wanted = 0;
        std::size_t index = 0;
        return get(wanted) && ((index++ == wanted && get(choice.template emplace<Ts>())) || ...);
    }

    template <Record T>
    bool get(T& record) {
        return std::apply([this](auto&... field) { return (this->get(field) && ...); }, T::fields(record));
    }

private:
    // Every element takes at least a byte, so a larger length can only be damage.
    bool getLength(std::size_t& size) { return get(size) && size <= rest_.size(); }

    std::string_view rest_;
};

template <typename T>
std::string encode(const T& value) {
    std::string bytes;
    Encoder(bytes).put(value);
    return bytes;
}

template <typename T>
std::optional<T> decode(std::string_view bytes) {
    T value{};
    Decoder decoder(bytes);
    if (!decoder.get(value) || !decoder.atEnd())
        return std::nullopt;
    return value;
}

} // namespace irscope::protocol
