#include "core/engines/Worker.h"

#include "core/protocol/Wire.h"
#include "core/support/Files.h"
#include "core/support/NearestName.h"
#include "core/support/Postmortem.h"
#include "core/support/Program.h"
#include "core/support/ScratchFolder.h"
#include "core/support/Text.h"

#include <QDir>
#include <QProcessEnvironment>
#include <QThread>

namespace irscope {
namespace {

using protocol::Status;

/// IGC's variables count only where the job records them, or a replay would differ from its recording.
QStringList environmentFor(const ProcessOptions& process) {
    QStringList removed = QProcessEnvironment::systemEnvironment().keys();
    removed.removeIf([](const QString& name) { return !name.startsWith("IGC_"); });
    return removed + process.environment;
}

Result<QString> directoryFor(const ProcessOptions& process, const ScratchFolder& scratch) {
    if (process.source != nullptr && !process.source->headers.empty() && process.source->headers.search) {
        TRY(writeHeaders(process.source->headers, scratch.path()));
        return scratch.filePath(process.source->headers.copiedSearch().sourceFolder);
    }
    return QFileInfo(process.directory).isDir() ? process.directory : scratch.path();
}

/// Turns a worker's output into events.
class EventReader {
public:
    EventReader(const ScratchFolder& scratch, const Listener& listener)
        : scratch_(scratch), listener_(listener) {}

    /// Whether the worker has more to say.
    Result<bool> read(std::string_view bytes) {
        frames_.feed(bytes);
        while (std::optional<protocol::Event> event = frames_.next()) {
            isDone |= std::holds_alternative<protocol::Done>(*event);
            if (const auto* finished = std::get_if<protocol::StepFinished>(&*event))
                outputTaken = finished->outputEnd;
            if (auto* listing = std::get_if<protocol::Listing>(&*event);
                listing != nullptr && listing->isInFile)
                listing->text = contentOf(scratch_.filePath(protocol::kAssemblyFile));
            TRY(listener_.onEvent(*std::move(event)));
        }
        if (frames_.damaged())
            return fail("the worker's answer makes no sense",
                        "It may belong to another version. Build or install irscope again.");
        // A worker writes once for each step. Waking up for each write would slow it down.
        if (bytes.size() < 16 << 10 && !isDone)
            QThread::msleep(2);
        return !isDone;
    }

    bool isDone = false;
    std::uint64_t outputTaken = 0; ///< how much of the output file belongs to finished steps

private:
    const ScratchFolder& scratch_;
    const Listener& listener_;
    protocol::FrameReader frames_;
};

} // namespace

Limits limitsOf(const JobOptions& options, std::stop_token stop) {
    return {.time = std::chrono::seconds(options.timeoutSeconds),
            .memoryMb = options.memoryLimitMb,
            .stop = std::move(stop)};
}

Ending Ending::of(const Exit& exit, const QString& who) {
    if (exit.kind == Exit::Kind::Cancelled)
        return {.kind = Kind::Cancelled};
    return {.kind = Kind::Died,
            .status = exit.kind == Exit::Kind::TimedOut ? Status::Timeout
                      : exit.kind == Exit::Kind::Exited ? Status::Error
                                                        : Status::Crashed,
            .log = {.failure = (who + u' ' + exit.describe()).trimmed().toStdString()}};
}

Result<Ending> runWorker(const Engine& engine, protocol::Request request, const ProcessOptions& process,
                         const Listener& listener) {
    const ScratchFolder scratch;
    TRY(scratch.check());
    request.scratchFolder = toBytes(scratch.path());
    const QString directory = TRY(directoryFor(process, scratch));
    EventReader reader(scratch, listener);
    const Exit exit = TRY(runProgram({.program = engine.program,
                                      .directory = directory,
                                      .errors = scratch.filePath(protocol::kOutputFile),
                                      .inputBytes = protocol::encode(std::exchange(request, {})),
                                      .environment = environmentFor(process),
                                      .confinedTo = process.confined ? scratch.path() : QString(),
                                      .abortsAtLimit = true, // for a backtrace of where it is stuck
                                      .limits = process.limits,
                                      .onOutput = std::bind_front(&EventReader::read, &reader),
                                      .onTick = listener.onTick}));
    if (reader.isDone)
        return Ending();

    Ending death = Ending::of(exit);
    if (exit.kind == Exit::Kind::Exited)
        death.log.failure = "the compiler called exit(" + std::to_string(exit.code) + ")";
    if (QFile::exists(scratch.filePath(protocol::kStackOverflowFile)))
        death.log.failure +=
            ", from a stack overflow. Either it recursed without end, or the nesting of a type, "
            "a constant or metadata is too deep for it";
    death.log.output = readOutputFrom(scratch.filePath(protocol::kOutputFile), reader.outputTaken);
    death.log.backtrace = readBacktrace(scratch.filePath(protocol::kBacktraceFile));
    return death;
}

Error toError(const protocol::Rejected& rejection, const Input& input) {
    Error error{.cause = toQString(rejection.cause), .remedy = toQString(rejection.remedy)};
    if (!rejection.unknownName.empty()) {
        QStringList valid;
        for (const std::string& name : rejection.validNames)
            valid << toQString(name);
        error.remedy = (didYouMean(toQString(rejection.unknownName), valid) + u' ' + error.remedy).trimmed();
    }
    if (rejection.file.empty())
        return error;

    Place& place = error.place.emplace(
        input.place(static_cast<int>(rejection.line), static_cast<int>(rejection.column)));
    if (toQString(rejection.file) != input.fileName()) {
        const protocol::File* header = input.headers.find(toQString(rejection.file));
        place.file = toQString(header != nullptr ? header->name : rejection.file);
        place.text = header != nullptr ? header->bytes : "";
    }
    return error;
}

Error toError(const Ending& death) {
    if (death.kind == Ending::Kind::Cancelled)
        return {.cause = "cancelled"};
    const QString output = toQString(death.log.output).trimmed();
    return {.cause = "the worker ended early: " + toQString(death.log.failure) +
                     (output.isEmpty() ? "" : u'\n' + output),
            .remedy = "If the input is sound, `irscope doctor` shows whether the engine works."};
}

} // namespace irscope
