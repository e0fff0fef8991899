#include "core/remarks/Remarks.h"

#include "core/analysis/Warnings.h"
#include "core/engines/clang/Build.h"
#include "core/protocol/Wire.h"
#include "core/replay/Recording.h"
#include "core/source/SourceMap.h"
#include "core/trace/StepNames.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace irscope {
namespace {

constexpr const char* kRemarksArtifact = "remarks";

struct LoggedStep {
    std::uint32_t step = 0;
    protocol::StepLog log;

    static auto fields(auto& self) { return std::tie(self.step, self.log); }
};

Result<std::vector<LoggedStep>> logsOf(const Trace& trace, const std::stop_token& stop) {
    std::vector<LoggedStep> logs;
    for (int step = 0; step <= trace.timeline().lastRecordedStep(); ++step) {
        if (stop.stop_requested())
            return fail("cancelled");
        if (trace.timeline().steps()[step].log != 0)
            logs.push_back({.step = static_cast<std::uint32_t>(step), .log = TRY(trace.log(step))});
    }
    return logs;
}

/// Warnings, then what was missed where that most often costs a kernel its speed, with the reasons, and then
/// the rest. That a built-in has no body to inline is no news.
int rankOf(const Remark& remark) {
    static const QRegularExpression dear("unroll|vectoriz|inline|alloca|sroa",
                                         QRegularExpression::CaseInsensitiveOption);
    const bool leads = remark.kind <= Remark::Kind::Warning ||
                       (remark.kind != Remark::Kind::Passed && remark.pass.contains(dear) &&
                        !remark.message.endsWith("definition is unavailable"));
    return static_cast<int>(remark.kind) + (leads ? 0 : static_cast<int>(remarkKinds().size()));
}

class RemarkFolder {
public:
    explicit RemarkFolder(const Trace& trace) : trace_(trace) {}

    void add(const LoggedStep& logged) {
        static const QRegularExpression diagnostic(
            R"(\A(?:(.*?): )?(?:(warning)|(?:fatal |LLVM )?error): (?:(\S.*?:\d+:\d+): )?(.*))",
            QRegularExpression::CaseInsensitiveOption);
        const int step =
            std::min(static_cast<int>(std::min(logged.step, 1U << 30)), trace_.timeline().lastRecordedStep());
        const QStringList& unit = trace_.timeline().unitOf(step).functions;
        const QString& pass = trace_.timeline().passOf(step).key();
        for (const QString& line : warningsIn(logged.log)) {
            const QRegularExpressionMatch match = diagnostic.match(line);
            add({.kind = match.hasCaptured(2) ? Remark::Kind::Warning : Remark::Kind::Error,
                 .step = step,
                 .pass = pass,
                 .function = unit.size() == 1 ? unit.front() : QString(),
                 .location = locationIn(match.captured(match.hasCaptured(3) ? 3 : 1)),
                 .message = match.captured(4)});
        }
        for (const protocol::Remark& remark : logged.log.remarks)
            add({.kind = remark.kind == protocol::RemarkKind::Passed   ? Remark::Kind::Passed
                         : remark.kind == protocol::RemarkKind::Missed ? Remark::Kind::Missed
                                                                       : Remark::Kind::Analysis,
                 .step = step,
                 .pass = pass,
                 .function = toQString(remark.function),
                 .location = locationIn(toQString(remark.location)),
                 .message = toQString(remark.message).simplified()});
    }

    std::vector<Remark> remarks;

private:
    std::optional<SourceLocation> locationIn(const QString& text) {
        const QString file = text.section(u':', 0, -3);
        const int line = text.section(u':', -2, -2).toInt();
        if (file.isEmpty() || line <= 0)
            return std::nullopt;
        if (!names_.contains(file))
            names_[file] = sourceNameOf(trace_.job(), file);
        return SourceLocation{.directory = trace_.job().directory,
                              .file = names_[file],
                              .line = line,
                              .column = text.section(u':', -1).toInt()};
    }

    void add(Remark remark) {
        const auto [known, isNew] = indexOf_.try_emplace(
            {remark.pass, remark.function, remark.place(), remark.message}, remarks.size());
        if (isNew)
            remarks.push_back(std::move(remark));
        else
            ++remarks[known->second].count;
    }

    const Trace& trace_;
    QHash<QString, QString> names_;
    std::map<std::array<QString, 4>, std::size_t> indexOf_;
};

} // namespace

QString Remark::place() const {
    return location
               ? QString("%1:%2:%3")
                     .arg(location->file, QString::number(location->line), QString::number(location->column))
               : QString();
}

QString Remark::readableMessage(const ShortNames& names) const {
    static const QRegularExpression symbol(R"(\b_Z\w+)");
    QString readable;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : symbol.globalMatch(message)) {
        readable += message.sliced(copied, match.capturedStart() - copied) + names(match.captured());
        copied = match.capturedEnd();
    }
    return readable + message.sliced(copied);
}

const QStringList& remarkKinds() {
    static const QStringList names{"error", "warning", "missed", "analysis", "passed"};
    return names;
}

QString FullRemarks::offer() const {
    return "The trace has no analysis remarks, and may have no source lines. Running the compiler again "
           "gives them.";
}

QString FullRemarks::activity() const {
    return "Running the compiler again, for its reasons and their source lines…";
}

bool FullRemarks::isMissingFrom(const Trace& trace) const {
    return trace.run().outcome == Outcome::Succeeded && !trace.hasArtifact(kRemarksArtifact);
}

Result<> FullRemarks::replay(const Trace& trace, const ReplayOptions& options,
                             std::vector<Artifact>& fetched) const {
    TRY(options.permit.check(trace, "the reasons need another compilation"));
    const Job job =
        SourceMap::basisOf(trace) == SourceMap::Basis::LineTables ? withLineTables(trace.job()) : trace.job();
    const ScratchFolder folder;
    TRY(folder.check());
    const Recorded recorded =
        TRY(record(job, folder.filePath("remarks.irscope"),
                   {.stop = options.stop, .explains = true, .omission = protocol::Omission()}));
    if (recorded.outcome != Outcome::Succeeded)
        return fail("the compilation for the remarks did not reach its end");
    const Trace copy = TRY(Trace::open(recorded.file));
    const std::vector<int> recordedStepOf = counterpartsOf(copy.timeline(), trace.timeline());
    std::vector<LoggedStep> logs = TRY(logsOf(copy, options.stop));
    for (LoggedStep& logged : logs)
        logged.step = recordedStepOf[logged.step];
    fetched.push_back({.kind = kRemarksArtifact, .text = protocol::encode(logs)});
    return {};
}

Result<std::vector<Remark>> remarksOf(const Trace& trace, const std::stop_token& stop) {
    const std::optional<Artifact> kept = TRY(trace.artifact(kRemarksArtifact, {}));
    const auto full = kept ? protocol::decode<std::vector<LoggedStep>>(kept->text) : std::nullopt;
    RemarkFolder folder(trace);
    for (const LoggedStep& logged : full ? *full : TRY(logsOf(trace, stop)))
        folder.add(logged);
    std::vector<std::pair<int, Remark*>> ranked;
    ranked.reserve(folder.remarks.size());
    for (Remark& remark : folder.remarks)
        ranked.emplace_back(rankOf(remark), &remark);
    std::ranges::sort(ranked);
    std::vector<Remark> sorted;
    std::ranges::transform(ranked, std::back_inserter(sorted),
                           [](const auto& each) { return std::move(*each.second); });
    return sorted;
}

bool RemarkFilter::accepts(const Remark& remark) const {
    return (!kind || remark.kind == *kind) && remark.pass.contains(pass, Qt::CaseInsensitive) &&
           (functions.empty() || functions.contains(remark.function));
}

} // namespace irscope
