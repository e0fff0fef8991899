#include "core/worker/validation/Reference.h"
#include "core/worker/validation/Results.h"
#include "core/worker/validation/Tasks.h"

namespace irscope::worker::validation {
namespace {

protocol::BufferContents contentsOf(const Object& object, const Object* before,
                                    std::optional<protocol::ElementType> given) {
    std::optional<Scalar> stored;
    forEachElement(object, object, [&](std::uint64_t, Scalar type) { stored = stored.value_or(type); });
    const Scalar type =
        Scalar::of(given.value_or(stored.value_or(object.accessedType.value_or(Scalar())).element()));
    protocol::BufferContents contents{.name = object.name,
                                      .type = type.element(),
                                      .before = std::string(before != nullptr ? before->bytes() : ""),
                                      .after = std::string(object.bytes())};
    for (std::uint64_t element = 0; object.isWritten && (element + 1) * type.bytes() <= object.size();
         ++element) {
        bool isWritten = false;
        for (unsigned byte = 0; byte < type.bytes(); ++byte)
            isWritten |= object.wasWrittenAt(element * type.bytes() + byte);
        if (!isWritten)
            continue;
        if (contents.written.empty() ||
            contents.written.back().first + contents.written.back().values.size() != element)
            contents.written.push_back({.first = element});
        contents.written.back().values.push_back(toText(object.load(element * type.bytes(), type), type));
    }
    return contents;
}

} // namespace

void executeLast(const std::vector<Program>& versions, Channel& channel) {
    const protocol::KernelRequest& request = channel.request().kernel;
    const Reference reference(versions, channel);
    protocol::KernelExecuted executed{.launch = reference.first.launch,
                                      .fault = reference.first.expected.fault};
    if (reference.signature) {
        const Dispatch& dispatch = reference.first.dispatch;
        const bool isReference = reference.index + 1 == versions.size();
        const Outcome outcome = execute(versions.back(), reference.signature->platform(), dispatch,
                                        {.instructionLimit = request.instructionLimit,
                                         .findsRaces = isReference,
                                         .isReference = isReference,
                                         .toleratesUndef = !isReference,
                                         .toleratesPoison = !isReference && request.isIgc});
        executed.fault = outcome.fault;
        executed.instructions = outcome.instructions;
        for (const auto& [address, object] : outcome.objects) {
            const auto argument =
                std::ranges::find(executed.launch.arguments, object.name, &protocol::Argument::name);
            const auto before = dispatch.objects.find(address);
            const bool isArgument = before != dispatch.objects.end();
            if (object.isResult)
                executed.buffers.push_back(
                    contentsOf(object, isArgument ? &before->second : nullptr,
                               isArgument && object.image.dimensions == 0 ? argument->type : std::nullopt));
        }
    }
    channel.send(std::move(executed));
}

} // namespace irscope::worker::validation
