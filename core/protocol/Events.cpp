#include "core/protocol/Events.h"

#include "core/protocol/Wire.h"

#include <cstring>

namespace irscope::protocol {

// Both ends run on one machine, so the length is in its byte order.
using FrameLength = std::uint32_t;

PassDeclared withKindsByName(PassDeclared pass) {
    const bool isOfInput = pass.stage == "Input";
    pass.stageKind = isOfInput                                                 ? StageKind::Input
                     : pass.stage == "CodeGen" || pass.stage.starts_with("CG") ? StageKind::CodeGeneration
                                                                               : StageKind::Optimization;
    pass.kind = pass.name.starts_with('(')                 ? StepKind::Interlude
                : pass.name == "Reload for retry"          ? StepKind::Reload
                : pass.argument == "input"                 ? StepKind::Input
                : isOfInput && pass.argument == "debugify" ? StepKind::Debugify
                : pass.argument == "link-libclc"           ? StepKind::Link
                                                           : StepKind::Pass;
    return pass;
}

void appendFrame(std::string& stream, const Event& event) {
    const std::size_t start = stream.size();
    stream.append(sizeof(FrameLength), '\0');
    Encoder(stream).put(event);
    const auto length = static_cast<FrameLength>(stream.size() - start - sizeof(FrameLength));
    std::memcpy(&stream[start], &length, sizeof length);
}

void FrameReader::feed(std::string_view bytes) {
    buffer_.erase(0, std::exchange(consumed_, 0));
    buffer_ += bytes;
}

std::optional<Event> FrameReader::next() {
    const std::string_view rest = std::string_view(buffer_).substr(consumed_);
    std::optional<Event> event; // each path returns this one, so that it is made in its place
    FrameLength length = 0;
    if (damaged_ || rest.size() < sizeof length)
        return event;
    std::memcpy(&length, rest.data(), sizeof length);
    if (rest.size() - sizeof length < length)
        return event;

    consumed_ += sizeof length + length;
    Decoder decoder(rest.substr(sizeof length, length));
    damaged_ = !decoder.get(event.emplace()) || !decoder.atEnd();
    if (damaged_)
        event.reset();
    return event;
}

} // namespace irscope::protocol
