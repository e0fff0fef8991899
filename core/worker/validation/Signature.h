// The things that a launch must give a kernel, and how a launch that sets them all becomes a dispatch.
#pragma once

#include "core/protocol/Events.h"
#include "core/worker/interpreter/Dispatch.h"
#include "core/worker/validation/Contents.h"

namespace irscope::worker::validation {

/// A parameter, or a field of one that is a structure.
struct Input {
    enum class Kind : std::uint8_t { Number, Buffer, LocalBuffer, Image, Sampler };

    std::string name;
    std::string position; ///< its other name, as "2" or "2.1"
    Kind kind = Kind::Number;
    std::uint32_t parameter = 0;
    std::vector<Field> fields; ///< several for a vector
    ImageShape image;          ///< without its size

    Scalar type() const { return fields.front().type; }
    bool holdsElements() const { return kind == Kind::Buffer || kind == Kind::Image; }
};

class Signature {
public:
    Signature(const Program& program, const protocol::KernelRequest& request);

    const std::vector<Input>& inputs() const { return inputs_; }
    const Platform& platform() const { return platform_; }
    bool hasFastMath() const { return hasFastMath_; }
    /// For a buffer that the kernel only copies bytes from.
    protocol::ElementType likelyType() const {
        return usesFloats_ ? protocol::ElementType::F32 : protocol::ElementType::I32;
    }

    bool allowsGroup(const Size3& size) const;
    const std::optional<Size3>& requiredGroup() const { return kernel_->requiredGroupSize; }
    std::uint32_t largestGroup() const { return largestGroup_; }

    /// Gives the launch one argument for each input, in their order, or says what is wrong with it.
    std::optional<protocol::Rejected> arrange(protocol::Launch& launch) const;

    /// For an arranged launch in which all is set. A buffer without a count grows to `mostBytes`.
    Dispatch dispatchOf(const protocol::Launch& launch, std::uint64_t mostBytes = 0) const;

    /// The address of the object of the input with this index.
    Bits addressOf(std::size_t input) const;

    Draw drawOf(protocol::Fill fill, Scalar type, std::uint32_t seed, std::size_t input) const;

private:
    void addInputs(const Parameter& parameter, std::uint32_t index);
    Object objectOf(const protocol::Launch& launch, std::size_t index, std::uint64_t mostBytes) const;

    std::shared_ptr<const Function> kernel_;
    std::vector<Input> inputs_;
    std::size_t parameterCount_;
    std::uint32_t largestGroup_;
    Platform platform_;
    bool hasFastMath_ = false;
    bool usesFloats_ = false;
};

} // namespace irscope::worker::validation
