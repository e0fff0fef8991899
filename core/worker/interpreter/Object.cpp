#include "core/worker/interpreter/Object.h"

#include <algorithm>

namespace irscope::worker::interpreter {

void Object::reset(std::uint64_t size, unsigned copies) {
    size_ = size;
    bytes_.assign(size * copies + sizeof(Bits), 0);
    undef_.assign(bytes_.size(), 0xff);
    marks_.assign(bytes_.size(), 0);
}

void Object::assign(const std::vector<std::uint8_t>& bytes) {
    size_ = bytes.size();
    bytes_.reserve(size_ + sizeof(Bits));
    bytes_ = bytes;
    bytes_.resize(size_ + sizeof(Bits));
    undef_.clear();
    marks_.clear();
}

void Object::growTo(std::uint64_t size) {
    bytes_.resize(size + sizeof(Bits));
    if (!marks_.empty() || !source) {
        undef_.resize(bytes_.size(), source ? 0 : 0xff);
        marks_.resize(bytes_.size());
    }
    if (source)
        source(&bytes_[size_], size_, size - size_);
    size_ = size;
}

bool Object::equals(const Object& other) const {
    const auto hasPoison = [](std::uint8_t mark) { return (mark & kPoisonMark) != 0; };
    return bytes() == other.bytes() && undef_ == other.undef_ &&
           std::ranges::equal(marks_, other.marks_, {}, hasPoison, hasPoison);
}

void Object::copy(std::uint64_t at, const Object& from, std::uint64_t fromAt, std::uint64_t count) {
    prepareToWrite();
    std::memmove(&bytes_[at], &from.bytes_[fromAt], count);
    if (from.marks_.empty()) {
        std::fill_n(&undef_[at], count, 0);
        std::fill_n(&marks_[at], count, 0);
    } else {
        std::memmove(&undef_[at], &from.undef_[fromAt], count);
        std::memmove(&marks_[at], &from.marks_[fromAt], count);
    }
    for (std::uint64_t each = at; each < at + count; ++each)
        if (!wasWrittenAt(each))
            marks_[each] |= kWrittenMark | kUntypedMark;
}

void Object::forget(std::uint64_t at, std::uint64_t count) {
    prepareToWrite();
    std::fill_n(&undef_[at], count, 0xff);
    std::fill_n(&marks_[at], count, 0);
}

std::optional<Scalar> Object::typeAt(std::uint64_t at) const {
    if (!wasWrittenAt(at) || (marks_[at] & kUntypedMark) != 0)
        return std::nullopt;
    return Scalar::of(static_cast<protocol::ElementType>(marks_[at] & 7));
}

} // namespace irscope::worker::interpreter
