#include "app/cli/Reference.h"
#include "core/engines/Registry.h"
#include "core/trace/Trace.h"

#include <QFileInfo>

namespace irscope::cli {
namespace {

/// What the words before the last one say.
struct Context {
    const Parameter* awaited = nullptr;
    std::optional<Trace> trace;
};

Context contextOf(const CommandReference& command, const QStringList& words) {
    Context context;
    const auto end = command.parameters.end();
    auto positional = std::ranges::find_if(command.parameters, &Parameter::isPositional);
    for (const QString& word : words) {
        if (std::exchange(context.awaited, nullptr) != nullptr)
            continue;
        if (word.startsWith(u'-') && word != "-") {
            const auto option = std::ranges::find_if(
                command.parameters, [&](const Parameter& each) { return each.names.contains(word); });
            context.awaited = option != end && !option->value.isEmpty() ? &*option : nullptr;
            continue;
        }
        if (positional != end)
            positional = std::find_if(std::next(positional), end, std::mem_fn(&Parameter::isPositional));
        if (Result<Trace> trace = context.trace ? fail("") : Trace::open(word))
            context.trace = *std::move(trace);
    }
    if (context.awaited == nullptr && positional != end)
        context.awaited = &*positional;
    return context;
}

QStringList valuesOf(const Context& context) {
    const QString name = context.awaited != nullptr ? context.awaited->names.back() : QString();
    QStringList values;
    for (const Engine* engine : installedEngines()) {
        if (name == "--target")
            values << engine->describe().value_or(EngineDescription()).targets;
        if (name == "--engine" && engine->isListed())
            values << engine->id();
        if (const std::optional<int> version = engine->llvmVersion(); version && name == "--llvm")
            values << QString::number(*version);
    }
    if (!context.trace)
        return values;
    const Timeline& timeline = context.trace->timeline();
    if (QStringList{"--function", "--kernel", "FUNCTION"}.contains(name))
        values << timeline.definedFunctions();
    if (QStringList{"STEP", "TO", "--step"}.contains(name)) {
        values << "last";
        for (const Pass& pass : timeline.passes())
            if (!pass.isInterlude())
                values << pass.key();
    }
    return values;
}

} // namespace

QStringList completionsOf(const Reference& reference, const QStringList& words) {
    const QString typed = words.value(words.size() - 1);
    QStringList earlier = words.first(std::max<qsizetype>(words.size() - 1, 0));
    const auto named = std::ranges::find(reference, earlier.value(0), &CommandReference::name);
    const CommandReference& command = named != reference.end() ? *named : reference.front();

    QStringList candidates;
    if (typed.startsWith(u'-')) {
        candidates << "--help";
        for (const Parameter& parameter : command.parameters)
            candidates << parameter.names;
    } else if (earlier.empty()) {
        for (const CommandReference& each : std::span(reference).subspan(1))
            candidates << each.name;
    } else {
        candidates = valuesOf(contextOf(command, earlier.sliced(command.name.isEmpty() ? 0 : 1)));
    }
    candidates.removeIf([&](const QString& each) { return !each.startsWith(typed) || each.contains(u'\n'); });
    candidates.removeDuplicates();
    return candidates;
}

} // namespace irscope::cli
