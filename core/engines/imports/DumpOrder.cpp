#include "core/engines/imports/DumpOrder.h"

#include <QRegularExpression>
#include <ranges>

namespace irscope::importing {
namespace {

struct Boundary {
    const char* subject;
    const char* stage;
    bool ofVectorCompiler;
};

/// In the order in which they are written.
constexpr auto kBoundaries = std::to_array<Boundary>({{"beforeUnification", "Input", false},
                                                      {"afterUnification", "Unify", false},
                                                      {"optimized", "OPT", false},
                                                      {"codegen", "CG", false},
                                                      {"after_spirv_reader", "Input", true},
                                                      {"after_ir_adaptors", "VC Adapt", true},
                                                      {"optimized", "VC Optimize", true},
                                                      {"final", "VC CodeGen", true}});

std::vector<ModuleDump> passesIn(const DumpFolder& folder) {
    static const QRegularExpression pattern(R"(\A(\d{3,})_(?:(.*?)_)?(before|after)_(.+)\z)");
    std::vector<ModuleDump> dumps;
    for (const DumpName& name : folder.files()) {
        const QRegularExpressionMatch match = pattern.match(name.subject);
        const QString stage = match.captured(2);
        if (name.suffix == "ll" && match.hasMatch())
            dumps.push_back({.name = name,
                             .order = match.captured(1).toInt(),
                             .stage = stage.isEmpty() ? "Passes" : stage,
                             .pass = match.captured(4),
                             .isBefore = match.captured(3) == "before"});
    }
    std::ranges::sort(dumps, {}, [](const ModuleDump& dump) {
        return std::tuple(dump.name.retry, dump.order, !dump.isBefore);
    });
    return dumps;
}

/// Dumps are numbered as their passes are added to a manager. Current releases also have small managers that
/// only count instructions: OPTPre before Unify and before OPT, and UpdateOptPre, which runs while CG is
/// being filled.
void foldInSmallManagers(std::vector<ModuleDump>& dumps) {
    for (auto dump = dumps.begin(); dump != dumps.end(); ++dump) {
        if (dump->stage == "UpdateOptPre") {
            auto first = dump;
            while (first != dumps.begin() && first[-1].stage == "CG")
                --first;
            std::rotate(first, dump, dump + 1);
        }
    }
    QString following = "Unify";
    for (ModuleDump& dump : dumps | std::views::reverse) {
        dump.isReload = dump.stage == "OPTPre" && following == "Unify";
        dump.stage = following = dump.stage == "OPTPre"         ? following
                                 : dump.stage == "UpdateOptPre" ? "CG"
                                                                : dump.stage;
    }
}

/// IGC writes its metadata into the module for a boundary, and the next pass would be blamed for that.
std::vector<ModuleDump> withBoundaries(const std::vector<ModuleDump>& passes,
                                       const std::vector<ModuleDump>& boundaries) {
    std::vector<ModuleDump> all;
    int retry = -1;
    const auto addBoundary = [&](const QString& stage, const QString& shownIn) {
        for (ModuleDump boundary : boundaries)
            if (boundary.stage == stage && boundary.name.retry == retry) {
                boundary.stage = shownIn;
                boundary.isBetweenPasses = true;
                all.push_back(std::move(boundary));
            }
    };
    for (const ModuleDump& dump : passes) {
        if (const QString last = all.empty() ? dump.stage : all.back().stage; last != dump.stage)
            addBoundary(last, last);
        all.push_back(dump);
        all.back().isBetweenPasses =
            dump.pass == "CodeGenContextWrapper" && !dump.isReload; // it only holds the context
        if (!dump.isReload)
            continue;
        if (++retry == 0)
            all.back() = {.name = dump.name, .stage = "Input"};
        addBoundary("Input", retry == 0 ? "Input" : "Unify");
    }
    return all;
}

} // namespace

std::vector<ModuleDump> boundariesIn(const DumpFolder& folder) {
    std::vector<ModuleDump> dumps;
    for (const DumpName& name : folder.files())
        for (int order = 0; const Boundary& boundary : kBoundaries)
            if (++order; name.suffix == "ll" && name.subject == boundary.subject &&
                         name.ofVectorCompiler == boundary.ofVectorCompiler)
                dumps.push_back(
                    {.name = name, .order = order, .stage = boundary.stage, .pass = name.subject});
    std::ranges::sort(dumps, {},
                      [](const ModuleDump& dump) { return std::pair(dump.name.retry, dump.order); });
    return dumps;
}

std::vector<ModuleDump> modulesIn(const DumpFolder& folder) {
    std::vector<ModuleDump> boundaries = boundariesIn(folder);
    std::vector<ModuleDump> passes = passesIn(folder);
    if (passes.empty())
        return boundaries;
    if (passes.front().stage == "OPTPre") {
        foldInSmallManagers(passes);
        return withBoundaries(passes, boundaries);
    }
    if (!boundaries.empty() && boundaries.front().stage == "Input")
        passes.insert(passes.begin(), boundaries.front());
    return passes;
}

} // namespace irscope::importing
