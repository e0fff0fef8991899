#include "core/engines/ocloc/PassSwitches.h"

#include "core/engines/ocloc/DumpingRun.h"
#include "core/support/NearestName.h"
#include "core/support/Text.h"

#include <QRegularExpression>

#include <set>

namespace irscope {
namespace {

/// Each takes its pass out of the dumps of IGC 2.40, with any clean-up that follows it. That of MemOpt also
/// takes AdvancedMemOpt and LdStCombine.
constexpr auto kSwitches = std::to_array<std::pair<const char*, const char*>>({
    {"LegacyWrappedLoopUnroll", "DisableLoopUnroll=1"},
    {"LegacyWrappedJumpThreading", "EnableJumpThreading=0"},
    {"LegacyWrappedIndVarSimplify", "EnableIndVarSimplification=0"},
    {"igcscalarize", "DisableOCLScalarizer=1"},
    {"ShrinkArrayAllocaPass", "DisableShrinkArrayAllocaPass=1"},
    {"MergeAllocasOCL", "DisableMergeAllocasPrivateMemory=1"},
    {"IntDivConstantReductionPass", "EnableConstIntDivReduction=0"},
    {"MadLoopSlice", "EnableMadLoopSlice=0"},
    {"IGCVectorizer", "EnableVectorizer=0"},
    {"LdStCombine", "EnableLdStCombine=0"},
    {"MemOpt", "DisableMemOpt=1"},
    {"PromoteInt8Type", "EnablePromoteI8=0"},
    {"PromotePhiToSourceWidth", "EnablePromotePhiToSourceWidth=0"},
});

QString asInDumps(QString name) {
    static const QRegularExpression other("[^A-Za-z0-9]");
    return name.remove(other);
}

} // namespace

Result<PassSwitches> PassSwitches::of(const Job& job, const std::stop_token& stop) {
    const DumpingRun run(job, {"IGC_ShaderDisplayAllPassesNames=1"}, stop);
    if (TRY(run.compile()).kind == Exit::Kind::Cancelled)
        return fail("cancelled");
    // A name may run into the column after it, which has the occurrence.
    static const QRegularExpression row(R"(^\d+ {2,}(\S.*?) *\d+ *$)", QRegularExpression::MultilineOption);
    PassSwitches switches;
    for (const QRegularExpressionMatch& match :
         row.globalMatch(toQString(textAfter(run.messages(), "Pass occurrence"))))
        switches.pipeline_ << match.captured(1);
    return switches;
}

std::optional<QStringList> PassSwitches::switchable() const {
    QStringList passes;
    std::ranges::transform(kSwitches, std::back_inserter(passes),
                           &std::pair<const char*, const char*>::first);
    return pipeline_.empty() ? std::optional(passes) : std::nullopt;
}

Result<QStringList> PassSwitches::variablesFor(const std::vector<PassReference>& skips) const {
    if (!pipeline_.empty())
        return variablesOfDebugBuild(skips);
    QStringList variables;
    for (const PassReference& skip : skips) {
        const auto* found =
            std::ranges::find_if(kSwitches, [&](const auto& each) { return skip.pass == each.first; });
        if (found == kSwitches.end() || skip.occurrence != 0)
            return fail(
                "this IGC is a release build, which ignores IGC_ShaderPassDisable. It cannot leave out " +
                    (found == kSwitches.end() ? skip.pass : "only one place of " + skip.pass),
                "Add a debug build, or leave out all of one of these: " +
                    switchable().value_or(QStringList()).join(", ") + u'.');
        variables << "IGC_" + QString(found->second);
    }
    return variables;
}

/// IGC keeps only some hundred characters of the variable, so neighbours are given as ranges of their
/// numbers.
Result<QStringList> PassSwitches::variablesOfDebugBuild(const std::vector<PassReference>& skips) const {
    QStringList names;
    std::ranges::transform(pipeline_, std::back_inserter(names), asInDumps);
    QStringList tokens;
    std::set<qsizetype> numbers;
    for (const PassReference& skip : skips) {
        qsizetype number = names.indexOf(skip.pass);
        for (int occurrence = 1; occurrence < skip.occurrence && number >= 0; ++occurrence)
            number = names.indexOf(skip.pass, number + 1);
        if (number < 0)
            return fail("this IGC does not list " + skip.pass + " among the passes that it can leave out",
                        didYouMean(skip.pass, names));
        if (skip.occurrence == 0)
            tokens << pipeline_[number];
        else
            numbers.insert(number);
    }
    for (qsizetype first = 0; const qsizetype number : numbers) {
        first = numbers.contains(number - 1) ? first : number;
        if (!numbers.contains(number + 1))
            tokens << QString("%1-%2").arg(first).arg(number);
    }
    return QStringList{"IGC_ShaderPassDisable=" + tokens.join(u';') + u';'};
}

} // namespace irscope
