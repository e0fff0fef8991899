#include "core/validate/Validation.h"

#include "core/protocol/Wire.h"
#include "core/source/SourceMap.h"
#include "core/trace/StepNames.h"
#include "core/validate/KernelRequest.h"

#include <cmath>

namespace irscope::validate {
namespace {

constexpr const char* kValidationArtifact = "validation";

Result<protocol::KernelRequest> requestOf(const Trace& trace, const StepRange& range,
                                          const Options& options) {
    TRY(check(options.launch));
    protocol::KernelRequest request =
        TRY(requestFor(trace, toQString(options.launch.kernel), range, options.replay));
    request.launch = options.launch;
    request.strictness = options.strictness;
    request.instructionLimit = options.instructionLimit;
    return request;
}

/// Adds the versions up to the step, and returns their steps.
Result<std::vector<int>> addVersions(protocol::KernelRequest& request, const Trace& trace, int first,
                                     int last, const ReplayOptions& options) {
    KernelVersions versions(trace, toQString(request.launch.kernel), options);
    std::vector<int> steps;
    for (int step = first; step <= last; ++step) {
        if (options.stop.stop_requested())
            return fail("cancelled");
        if (step > first && !versions.isChangedBy(step))
            continue;
        request.versions.push_back(TRY(versions.at(step)));
        steps.push_back(step);
    }
    return steps;
}

template <typename Answer>
Result<Answer> answerOf(const Trace& trace, protocol::Task task, protocol::KernelRequest request,
                        const Options& options) {
    std::optional<Answer> answer;
    TRY(askWorker(trace.job(), task, std::move(request), options.replay.stop, [&](protocol::Event&& event) {
        if (auto* wanted = std::get_if<Answer>(&event))
            answer = std::move(*wanted);
        else if (const auto* progress = std::get_if<protocol::Progressed>(&event);
                 progress != nullptr && options.onProgress)
            options.onProgress(static_cast<int>(progress->percent));
    }));
    if (!answer)
        return fail("the worker gave no answer",
                    "It may belong to another version. Build or install irscope again.");
    answer->launch.kernel = options.launch.kernel;
    return *std::move(answer);
}

/// A trace may come from anywhere.
bool fits(const Validation& validation, const Timeline& timeline) {
    const protocol::KernelChecked& checked = validation.checked;
    const auto isSize = [](const std::vector<std::uint32_t>& size) {
        return size.size() == 3 && std::ranges::count(size, 0U) == 0;
    };
    const bool hasSizes =
        isSize(checked.launch.groups) && isSize(checked.launch.groupSize) && check(checked.launch);
    return checked.marks.size() == validation.steps.size() &&
           std::max({checked.reference, checked.culprit, checked.lastGood}) < validation.steps.size() &&
           std::ranges::is_sorted(validation.steps) && validation.steps.front() >= 0 &&
           validation.steps.back() <= validation.lastStep && validation.lastStep < timeline.stepCount() &&
           checked.verdict <= Verdict::Unsupported && (hasSizes || checked.launch.groups.empty());
}

} // namespace

std::optional<int> Validation::culprit() const {
    return isAlarm() || verdict() == Verdict::MorePoison ? std::optional(stepOfFinding()) : std::nullopt;
}

std::optional<int> Validation::checkedThrough() const {
    std::size_t end = checked.marks.size();
    while (end > 0 && checked.marks[end - 1] != Mark::Same && checked.marks[end - 1] != Mark::MorePoison)
        --end;
    return end == 0 ? std::nullopt : std::optional(end < steps.size() ? steps[end] - 1 : lastStep);
}

Mark Validation::markOf(int step) const {
    const auto next = std::ranges::upper_bound(steps, step);
    if (next == steps.begin() || step > lastStep)
        return Mark::NotChecked;
    const Mark mark = checked.marks[next - steps.begin() - 1];
    // Only the step itself brought the difference, and nothing after it was looked at.
    return step == *(next - 1)        ? mark
           : mark == Mark::Different  ? Mark::NotChecked
           : mark == Mark::MorePoison ? Mark::Same
                                      : mark;
}

QString Validation::workItem() const {
    if ((!checked.fault && !checked.difference) || checked.launch.groups.empty())
        return {};
    return toQString(
        protocol::nameOfWorkItem(checked.fault ? checked.fault->workItem : checked.difference->workItem,
                                 checked.launch.groups, checked.launch.groupSize));
}

Result<QString> findKernel(const Trace& trace, const QString& name) {
    const Functions functions(trace);
    QStringList kernels = functions.kernels();
    if (!name.isEmpty()) {
        const Result<QString> function = findFunction(trace.timeline(), name);
        kernels.removeIf([&](const QString& kernel) { return !functions.nameOf(kernel).contains(name); });
        return !function && kernels.size() == 1 ? kernels.front() : function;
    }
    if (kernels.empty())
        return fail("the trace has no kernel",
                    "To run another function as if it were one, name it with --kernel.");
    return kernels.front();
}

Result<std::string> parseTolerance(const QString& text) {
    bool isNumber = false;
    const double tolerance = text.toDouble(&isNumber);
    if (text.trimmed().isEmpty())
        return std::string();
    if (!isNumber || !std::isfinite(tolerance) || tolerance < 0)
        return fail("'" + text + "' is no tolerance",
                    "Give the largest relative difference to allow, as in 1e-6.");
    return QString::number(tolerance).toStdString();
}

Result<Validation> validateKernel(const Trace& trace, const Options& options) {
    const StepRange range = TRY(runnableSteps(trace, toQString(options.launch.kernel)));
    protocol::KernelRequest request = TRY(requestOf(trace, range, options));
    Validation validation{.steps = TRY(addVersions(request, trace, range.first, range.last, options.replay)),
                          .lastStep = range.last,
                          .reachesMachineCode = range.reachesMachineCode,
                          .strictness = options.strictness};
    validation.checked =
        TRY(answerOf<protocol::KernelChecked>(trace, protocol::Task::Validate, std::move(request), options));
    if (const std::optional<protocol::Fault>& fault = validation.checked.fault;
        fault && fault->isUndefinedBehaviour())
        validation.location = toBytes(sourceOf(trace, validation.stepOfFinding(), *fault, options.replay));
    trace.keep(
        {{.kind = kValidationArtifact, .name = validation.kernel(), .text = protocol::encode(validation)}});
    return validation;
}

Result<std::vector<Validation>> keptValidations(const Trace& trace) {
    std::vector<Validation> validations;
    for (const Artifact& kept : TRY(trace.artifacts(kValidationArtifact)))
        if (std::optional<Validation> each = protocol::decode<Validation>(kept.text);
            each && fits(*each, trace.timeline()))
            validations.push_back(*std::move(each));
    return validations;
}

Result<protocol::KernelExecuted> executeKernel(const Trace& trace, int step, const Options& options) {
    const QString kernel = toQString(options.launch.kernel);
    const StepRange range = TRY(runnableSteps(trace, kernel));
    const Change* version = trace.timeline().versionAt(kernel, llvmIr(), step);
    if (step > range.last || version == nullptr || version->layout == 0)
        return fail(QString("at step %1 the kernel is no LLVM IR").arg(step),
                    QString("Steps %1 to %2 can be run. `last` means the last of those.")
                        .arg(range.first)
                        .arg(range.last));
    protocol::KernelRequest request = TRY(requestOf(trace, range, options));
    TRY(addVersions(request, trace, std::min(step, range.first), step, options.replay));
    return answerOf<protocol::KernelExecuted>(trace, protocol::Task::Execute, std::move(request), options);
}

Result<std::optional<CodeLine>> lineOf(const Trace& trace, int step,
                                       const protocol::InstructionPlace& place) {
    const Change* version = trace.timeline().versionAt(toQString(place.function), llvmIr(), step);
    const std::vector<int> lines = version != nullptr && version->layout != 0
                                       ? TRY(linesOfInstructions(trace, *version))
                                       : std::vector<int>();
    if (place.ordinal >= lines.size())
        return std::nullopt;
    const SharedBytes text = TRY(trace.sharedText(*version));
    return CodeLine{.function = toQString(place.function),
                    .line = lines[place.ordinal],
                    .text = toQString(trimmed(splitLines(*text)[lines[place.ordinal]]))};
}

QString sourceOf(const Trace& trace, int step, const protocol::Fault& fault, const ReplayOptions& options) {
    const std::shared_ptr<const SourceMap> map = SourceMap::of(trace, options).value_or(nullptr);
    std::vector<protocol::InstructionPlace> places = fault.callers;
    places.insert(places.begin(), fault.place);
    for (const protocol::InstructionPlace& place : places) {
        const std::optional<CodeLine> line = lineOf(trace, step, place).value_or(std::nullopt);
        if (!line || !map)
            continue;
        const std::shared_ptr<const FunctionSources> sources =
            map->sourcesOf(*trace.timeline().versionAt(line->function, llvmIr(), step)).value_or(nullptr);
        if (sources && !sources->at(line->line).empty())
            return sources->at(line->line).front().toString();
    }
    return {};
}

} // namespace irscope::validate
