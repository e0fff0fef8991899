#include "views/validate/Validations.h"

#include "views/source/SourceFollower.h"

namespace irscope {

Validations& Validations::of(Session& session) {
    auto* validations = session.findChild<Validations*>(QString(), Qt::FindDirectChildrenOnly);
    return validations != nullptr ? *validations : *new Validations(session);
}

Validations::Validations(Session& session) : QObject(&session), session_(session) {
    connect(&session, &Session::runReplaced, this, [this] {
        loading_.cancel();
        answers_.clear();
        error_.reset();
        isLoaded_ = false;
        cancel();
    });
    connect(&session, &Session::traceChanged, this, &Validations::loadKept);
}

Validations::Answer Validations::Answer::of(const Trace& trace, validate::Validation validation) {
    auto values = std::make_shared<const validate::WorkItemValues>(
        validate::WorkItemValues::of(trace, validation).value_or(validate::WorkItemValues()));
    return {.validation = std::make_shared<const validate::Validation>(std::move(validation)),
            .values = std::move(values)};
}

void Validations::loadKept() {
    const std::optional<Trace>& trace = session_.trace();
    if (!trace || session_.isRecording() || std::exchange(isLoaded_, true))
        return;
    loading_.start(
        [trace = *trace](const std::stop_token&) {
            std::vector<Answer> answers;
            for (validate::Validation& kept :
                 validate::keptValidations(trace).value_or(std::vector<validate::Validation>()))
                answers.push_back(Answer::of(trace, std::move(kept)));
            return answers;
        },
        [this](const std::vector<Answer>& answers) {
            for (const Answer& answer : answers)
                answers_[answer.validation->kernel()] = answer;
            if (!answers.empty())
                Q_EMIT changed();
        });
}

void Validations::start(const QStringList& kernels, const protocol::Strictness& strictness,
                        const Permit& permit) {
    const std::optional<Trace>& trace = session_.trace();
    if (!trace)
        return;
    error_.reset();
    hasShownFinding_ = false;
    report(tr("Starting…"), 0);
    Q_EMIT changed();
    running_.start(
        [=, this, trace = *trace, functions = session_.functions()](const std::stop_token& stop) -> Result<> {
            if (kernels.empty())
                return fail("the run has no kernel", "Only a kernel's LLVM IR can be run.");
            for (qsizetype index = 0; index < kernels.size(); ++index) {
                const QString activity = tr("Running %1").arg(functions->nameOf(kernels[index]));
                const auto onProgress = [&, last = -1](int percent) mutable {
                    const auto overall = static_cast<int>((100 * index + percent) / kernels.size());
                    if (std::exchange(last, overall) != overall)
                        LatestJob::post(stop, [=, this] { report(activity, overall); });
                };
                validate::Options options{
                    .launch = TRY(validate::keptLaunch(trace, kernels[index]))
                                  .value_or(validate::Launch{.kernel = toBytes(kernels[index])}),
                    .strictness = strictness,
                    .replay = {.permit = permit, .stop = stop},
                    .onProgress = onProgress};
                options.onProgress(0);
                const Answer answer = Answer::of(trace, TRY(validate::validateKernel(trace, options)));
                LatestJob::post(stop, [=, this] { receive(answer); });
            }
            return {};
        },
        [this](const Result<>& result) {
            error_ = result ? std::nullopt : std::optional(result.error());
            cancel();
        });
}

void Validations::cancel() {
    running_.cancel();
    report({}, 0);
    Q_EMIT changed();
}

void Validations::report(const QString& activity, int percent) {
    activity_ = activity;
    percent_ = percent;
    Q_EMIT progressed();
}

void Validations::receive(const Answer& answer) {
    answers_[answer.validation->kernel()] = answer;
    if (answer.validation->isAlarm() && !std::exchange(hasShownFinding_, true))
        showFinding(answer.validation->kernel());
    Q_EMIT changed();
}

QString Validations::currentKernel() const {
    const QStringList holders = session_.functions()->kernelsHolding(session_.currentFunction());
    // Of the kernels that share a function, one with a finding is the likeliest to be meant.
    const auto blamed = std::ranges::find_if(holders, [this](const QString& kernel) {
        const std::shared_ptr<const validate::Validation> validation = find(kernel);
        return validation && validation->culprit() == session_.selection().step;
    });
    return blamed != holders.end() ? *blamed : holders.value(0);
}

QString Validations::kernelMiscompiledAt(int step) const {
    for (const QString& kernel : QStringList{currentKernel()} + answers_.keys())
        if (const auto validation = find(kernel);
            validation && validation->isAlarm() && validation->culprit() == step)
            return kernel;
    return {};
}

std::shared_ptr<const validate::WorkItemValues> Validations::valuesAt(int step) const {
    const Answer answer = answers_.empty() ? Answer() : answers_.value(currentKernel());
    return answer.validation && answer.validation->stepOfFinding() == step && !answer.values->after.empty()
               ? answer.values
               : nullptr;
}

void Validations::showFinding(const QString& kernel) {
    const Answer answer = answers_.value(kernel);
    const std::optional<std::pair<QString, int>> line =
        answer.values ? answer.values->firstDifference() : std::nullopt;
    if (!answer.validation || (!line && !answer.validation->culprit())) {
        session_.setCurrentFunction(kernel);
        return;
    }
    const int step = answer.validation->stepOfFinding();
    session_.select({.step = step, .function = line ? line->first : kernel});
    if (!line)
        return;
    SourceFollower::of(session_).visit({.function = line->first, .step = step, .line = line->second});
}

} // namespace irscope
