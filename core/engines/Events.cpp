#include "core/engines/Events.h"

#include "core/support/NearestName.h"
#include "core/support/Text.h"

#include <QProcessEnvironment>

namespace irscope {

using protocol::Status;

QStringList environmentOfCompiler(const QStringList& recorded) {
    QStringList removed = QProcessEnvironment::systemEnvironment().keys();
    removed.removeIf([](const QString& name) { return !name.startsWith("IGC_"); });
    return removed + recorded;
}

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
            .log = {.failure = (who + u' ' + exit.describe()).trimmed().toStdString()},
            .failedProgram = who.toStdString()};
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
