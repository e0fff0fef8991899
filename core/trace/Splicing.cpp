#include "core/trace/Splicing.h"

#include <map>

namespace irscope {

namespace {

/// The header of MLIR is the whole module, with a comment in place of each function.
Result<std::string> spliceMlir(const Trace& trace, const Change& header, int step) {
    std::string module;
    for (const std::string text = TRY(trace.text(header)); const std::string_view line : splitLines(text)) {
        const Change* function =
            trimmed(line).starts_with(kFunctionPlaceholder)
                ? trace.timeline().versionAt(PartKind::Function,
                                             toQString(textAfter(line, kFunctionPlaceholder)), step)
                : nullptr;
        if (function == nullptr) {
            module.append(line).push_back('\n');
            continue;
        }
        for (const std::string body = TRY(trace.text(*function));
             const std::string_view each : splitLines(body))
            module.append(line.find('/'), ' ').append(each).push_back('\n');
    }
    return module;
}

/// What the driver has made of the shaders so far, or before that, the SPIR-V of one stage after another.
Result<std::string> spliceShaders(const Trace& trace, int step) {
    const Timeline& timeline = trace.timeline();
    const std::vector<int> parts = timeline.partsAt(step);
    std::string text;
    for (const int index : parts)
        if (const Part& part = timeline.parts()[index];
            part.kind == PartKind::MachineFunction && timeline.codeAt(part.name, step)->part == index)
            text += TRY(trace.text(*timeline.versionAt(index, step))) + '\n';
    for (const int header : text.empty() ? parts : std::vector<int>())
        for (const int index : timeline.parts()[header].kind == PartKind::Header ? parts : std::vector<int>())
            if (const Part& part = timeline.parts()[index];
                index == header || (part.isCode() && part.name.endsWith(timeline.parts()[header].name)))
                text += TRY(trace.text(*timeline.versionAt(index, step)));
    return text;
}

} // namespace

Result<Artifact> spliceModule(const Trace& trace, int step) {
    const Timeline& timeline = trace.timeline();
    Artifact module{.kind = kModuleArtifact, .name = QString::number(step)};
    if (trace.job().plan.target.takesShaders()) {
        module.text = TRY(spliceShaders(trace, step));
        return module;
    }
    if (const Change* header = timeline.versionAt(PartKind::Header, {}, step);
        header != nullptr && trace.job().input.format == Format::Mlir) {
        module.text = TRY(spliceMlir(trace, *header, step));
        return module;
    }
    for (const int index : timeline.partsAt(step)) {
        const Part& part = timeline.parts()[index];
        if (part.kind == PartKind::Source || part.kind == PartKind::MachineFunction)
            module.warning = "the dumps show machine code or loops apart from the module, so this is the IR "
                             "as it was last printed";
        else
            module.text += TRY(trace.text(*timeline.versionAt(index, step))) + (part.isCode() ? "\n" : "");
    }

    // A number stands for the same all along, but a later dump may be the first to define it.
    const DefinitionLookup lookup = TRY(trace.definitionsAt(timeline.stepCount() - 1));
    std::map<Reference, std::string> definitions;
    for (std::vector<Reference> open = referencesIn(module.text); !open.empty();) {
        const Reference reference = open.back();
        open.pop_back();
        const auto [entry, isNew] = definitions.try_emplace(reference, lookup(reference));
        if (isNew)
            std::ranges::copy(referencesIn(entry->second), std::back_inserter(open));
        if (!entry->second.empty())
            continue;
        module.warning = "the dumps do not define all attributes and metadata of this step";
        entry->second = reference.sigil == '#' ? "; #" + std::to_string(reference.number) + " is unknown"
                                               : '!' + std::to_string(reference.number) + " = !{}";
    }
    for (const auto& [reference, line] : definitions)
        module.text += line + '\n';
    return module;
}

} // namespace irscope
