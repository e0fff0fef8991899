#include "core/engines/Worker.h"

#include "core/protocol/EventRing.h"
#include "core/protocol/Wire.h"
#include "core/support/Files.h"
#include "core/support/Postmortem.h"
#include "core/support/ScratchFolder.h"
#include "core/support/Text.h"

#include <QDir>
#include <QRegularExpression>

namespace irscope {
namespace {

/// The recorder walks the compiler's heap after each pass, which is faster with fewer pages.
constexpr const char* kHugePages = "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216";

constexpr qsizetype kMaxAssertionLength = 4096;

Result<QString> directoryFor(const ProcessOptions& process, const ScratchFolder& scratch) {
    if (process.source != nullptr && !process.source->headers.empty() && process.source->headers.search) {
        TRY(writeHeaders(process.source->headers, scratch.path()));
        return scratch.filePath(process.source->headers.copiedSearch().sourceFolder);
    }
    return QFileInfo(process.directory).isDir() ? process.directory : scratch.path();
}

/// Turns what a worker writes into events.
class EventReader {
public:
    EventReader(const ScratchFolder& scratch, const Listener& listener)
        : scratch_(scratch), listener_(listener) {}

    /// Whether the worker has more to say. Its standard output only tells that there is much to read.
    Result<bool> read(std::string_view /*output*/) {
        ring.readInto(frames_);
        return passEventsOn();
    }

    Result<bool> readLastWords() {
        frames_ = {};
        frames_.feed(ring.lastWords());
        return passEventsOn();
    }

    protocol::EventRing ring;
    bool isDone = false;
    /// How much of the output file belongs to finished steps.
    std::uint64_t outputTaken = protocol::kStartOfOutput.size();

private:
    Result<bool> passEventsOn() {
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
        return !isDone;
    }

    const ScratchFolder& scratch_;
    const Listener& listener_;
    protocol::FrameReader frames_;
};

/// What a failed `assert` or `llvm_unreachable` has printed, to follow the name of the signal.
std::string assertionIn(const std::string& output) {
    static const QRegularExpression assertion(R"(([^/\s]+:\d+: ).*(Assertion .* failed)\.\n)");
    static const QRegularExpression unreachable(R"((?:(.*)\n)?UNREACHABLE executed at (?:.*/)?(.*)!\n)");
    const QString text = toQString(output).right(kMaxAssertionLength);
    if (const QRegularExpressionMatch match = assertion.match(text); match.hasMatch())
        return toBytes(" at " + match.captured(1) + match.captured(2));
    const QRegularExpressionMatch match = unreachable.match(text);
    return match.hasMatch() ? toBytes(" at " + match.captured(2) + ": unreachable: " + match.captured(1))
                            : "";
}

} // namespace

Result<Ending> runWorker(const QString& program, protocol::Request request, const ProcessOptions& process,
                         const Listener& listener) {
    const ScratchFolder scratch;
    TRY(scratch.check());
    request.scratchFolder = toBytes(scratch.path());
    const QString directory = TRY(directoryFor(process, scratch));
    if (QFile output(scratch.filePath(protocol::kOutputFile));
        !output.open(QFile::WriteOnly | QFile::Unbuffered) ||
        output.write(QByteArrayView(protocol::kStartOfOutput).toByteArray()) < 0)
        return temporaryFolderIsFull();
    EventReader reader(scratch, listener);
    if (!reader.ring.isOpen())
        return fail("cannot share memory with the worker: " + qt_error_string(),
                    "Check the limits on open files, their size and memory (`ulimit -a`).");
    request.eventRing = reader.ring.descriptor();
    QStringList environment = environmentOfCompiler(process.environment);
    if (request.task == protocol::Task::Record && !qEnvironmentVariableIsSet("GLIBC_TUNABLES"))
        environment.prepend(kHugePages);
    const Exit exit = TRY(runProgram(
        {.program = program,
         .directory = directory,
         .errors = scratch.filePath(protocol::kOutputFile),
         .inputBytes = std::string(protocol::kVersionLine) + protocol::encode(std::exchange(request, {})),
         .environment = environment,
         .confinedTo = process.confined ? scratch.path() : QString(),
         .inherited = reader.ring.descriptor(),
         .abortsAtLimit = true, // for a backtrace of where it is stuck
         .limits = process.limits,
         .onOutput = std::bind_front(&EventReader::read, &reader),
         .onTick = listener.onTick}));
    if (reader.isDone)
        return Ending();

    if (exit.kind != Exit::Kind::Cancelled)
        TRY(reader.readLastWords());
    Ending death = Ending::of(exit);
    if (exit.kind == Exit::Kind::Exited)
        death.log.failure = "the compiler called exit(" + std::to_string(exit.code) + ")";
    if (QFile::exists(scratch.filePath(protocol::kStackOverflowFile)))
        death.log.failure +=
            ", from a stack overflow. Either it recursed without end, or the nesting of a type, "
            "a constant or metadata is too deep for it";
    death.log.output = readOutputFrom(scratch.filePath(protocol::kOutputFile), reader.outputTaken);
    death.log.failure += assertionIn(death.log.output);
    death.log.backtrace = readBacktrace(scratch.filePath(protocol::kBacktraceFile));
    return death;
}

} // namespace irscope
