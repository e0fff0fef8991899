#include "core/repro/Sameness.h"

#include "core/assembly/Listings.h"
#include "core/repro/ModuleText.h"
#include "core/support/Text.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QSet>

#include <cmath>

namespace irscope::repro {
namespace {

using Expected = Expectation::Kind;

QString escaped(const QString& text) {
    static const QRegularExpression special(R"(([\\^$.|?*+()[{]))");
    return QString(text).replace(special, R"(\\1)");
}

QString capture(const char* pattern, const QString& text) {
    return QRegularExpression(pattern, QRegularExpression::MultilineOption).match(text).captured(1);
}

bool wasStopped(int status) {
    return status == 124 || status == 137; // by `timeout`
}

/// irscope's stand-in for igc_opt names the pass outright. LLVM's crash notes name the managers first, and
/// the pass last.
QString runningPassIn(const QString& log) {
    static const QRegularExpression note(R"re(Running pass ['"](.+?)['"] on)re");
    QString pass = capture(R"(^error in (\S+):)", log);
    if (!pass.isEmpty())
        return pass;
    for (const QRegularExpressionMatch& match : note.globalMatch(log))
        pass = match.captured(1);
    return pass;
}

/// Where LLVM names no pass, its backtrace still names a function: the first below the signal's handler.
QString crashSiteIn(const QString& log) {
    static const QRegularExpression frame(R"(^\d+ +libLLVM\S* +0x[0-9a-f]+ (llvm::[\w:]+))",
                                          QRegularExpression::MultilineOption);
    for (const QRegularExpressionMatch& match : frame.globalMatch(log))
        if (!match.captured(1).startsWith("llvm::sys::") && !match.captured(1).contains("report_"))
            return match.captured(1);
    return {};
}

/// Adds what shows that it is the same pass. False if it is another.
bool expectSamePlace(const Pass& pass, const protocol::StepLog& recorded, const Observation& seen,
                     Expectation& expectation) {
    if (!seen.frames.isEmpty()) {
        expectation.frames = seen.frames;
        expectation.librarySize = QFileInfo(capture(R"((/[^ ]*libigc[^(]*))", seen.log)).size();
        return capture(R"(libigc\S*\+(0x[0-9a-f]+))", toQString(recorded.backtrace)) ==
               seen.frames.section(u' ', 0, 0);
    }
    const QString running = runningPassIn(seen.log);
    const bool isOurs = running == pass.name || running.section(u'<', 0, 0) == pass.key();
    if (isOurs)
        expectation.patterns << "(Running pass .|error in )(" + escaped(pass.name) + u'|' +
                                    escaped(pass.key()) + ")['\":<]";
    else if (const QString site = crashSiteIn(seen.log); !site.isEmpty() &&
                                                         expectation.kind == Expected::Crash &&
                                                         contains(recorded.backtrace, site.toStdString()))
        expectation.patterns << escaped(site);
    // A verifier speaks after the pass that is to blame, and so may a manager.
    return isOurs || running.isEmpty() || pass.isInterlude() || pass.argument.isEmpty() ||
           expectation.kind == Expected::Error;
}

bool hasAllLines(std::string_view whole, std::string_view part) {
    const std::vector<std::string_view> lines = withoutComments(whole);
    return part.empty() || !std::ranges::search(lines, withoutComments(part)).empty();
}

bool areSame(std::string_view expected, std::string_view actual, const QStringList& functions) {
    const auto formsOf = [&](std::string_view module) {
        QStringList forms;
        for (const Entity& entity : entitiesOf(module))
            if (functions.empty() ? !entity.function.isEmpty() || entity.lines.front().startsWith(u'@')
                                  : functions.contains(entity.function))
                forms << entity.canonical;
        return forms;
    };
    return formsOf(expected) == formsOf(actual);
}

} // namespace

QString patternOf(const QString& message) {
    static const QRegularExpression place(
        R"(\A(?:\S+:\d+:\d+: )?(?:in (?:function|kernel) .*?[)']: )?| in (?:kernel|function)\b.*)");
    static const QRegularExpression changing(R"(0x[0-9a-fA-F]+|\bt\d+\b|[%!#]\d+\b|'[^']*'|, .*\.\w+:\d+.*)");
    QStringList fixed = message.trimmed().section(u'\n', 0, 0).remove(place).trimmed().split(changing);
    for (QString& piece : fixed)
        piece = escaped(piece);
    return fixed.join(".*");
}

Result<Expectation> limitsFor(const Trace& trace, int step) {
    const Step& last = trace.timeline().steps()[step];
    const bool hangs = last.status == Status::Timeout;
    const double untilThen =
        std::max(trace.run().seconds - (hangs ? static_cast<double>(last.nanoseconds) / 1e9 : 0), 0.0);
    Expectation limits{.timeLimitSeconds = hangs ? std::min(trace.job().options.timeoutSeconds, 10) +
                                                       static_cast<int>(3 * untilThen)
                                                 : 60 + static_cast<int>(20 * untilThen)};
    limits.memoryLimitMb =
        capture(R"(memory limit of (\d+))", toQString(TRY(trace.log(step)).failure)).toInt();
    return limits;
}

Result<std::optional<Expectation>> expectSameFailure(const Trace& trace, int step, const Observation& seen) {
    const protocol::StepLog recorded = TRY(trace.log(step));
    const QString message = toQString(recorded.failure);
    const Status status = trace.timeline().steps()[step].status;
    Expectation expectation = TRY(limitsFor(trace, step));
    expectation.kind = status == Status::Crashed   ? Expected::Crash
                       : status == Status::Timeout ? Expected::Hang
                                                   : Expected::Error;

    bool isSame = false;
    if (expectation.kind != Expected::Error) {
        isSame = expectation.kind == Expected::Hang ? wasStopped(seen.status)
                                                    : seen.status > 128 && !wasStopped(seen.status);
    } else if (const QString code = capture(R"(called exit\((\d+)\))", message); !code.isEmpty()) {
        expectation.status = code.toInt();
        isSame = seen.status == expectation.status;
    } else {
        const QString buildError = capture(R"(the build failed with error code (\S+))", message);
        expectation.patterns << (buildError.isEmpty() ? patternOf(message)
                                                      : "Build failed with error code: " + buildError);
        isSame = seen.log.contains(QRegularExpression(expectation.patterns.front()));
    }
    if (!isSame || !expectSamePlace(trace.timeline().passOf(step), recorded, seen, expectation))
        return std::nullopt;
    return expectation;
}

Result<bool> isSameOutput(const Trace& trace, int step, const Recipe& recipe, const Observation& seen,
                          const ReplayOptions& options) {
    const Timeline& timeline = trace.timeline();
    if (seen.status != 0 || seen.output.empty())
        return false;
    if (recipe.scope == Recipe::Scope::OnePass || recipe.scope == Recipe::Scope::ShortPipeline)
        return areSame(TRY(moduleAt(trace, step, options)).text, seen.output,
                       timeline.unitOf(step).functions);
    if (!hasAssembly(trace))
        return areSame(TRY(moduleAt(trace, timeline.lastRecordedStep(), options)).text, seen.output, {});
    const std::vector<Artifact> listings =
        TRY(trace.artifacts(toString(listingKindsOf(trace.job()).front())));
    return std::ranges::all_of(
        listings, [&](const Artifact& listing) { return hasAllLines(seen.output, listing.text); });
}

} // namespace irscope::repro
