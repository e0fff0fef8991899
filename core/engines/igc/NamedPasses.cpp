#include "core/engines/igc/NamedPasses.h"

#include "core/engines/Registry.h"
#include "core/support/Text.h"

namespace irscope {

JobOptions optionsForIntelsPasses(const protocol::OptCommand& command) {
    JobOptions job{.target = "intel:" + toQString(command.device),
                   .passes = toQString(command.pipeline()),
                   .verifyEach = command.verifiesEach};
    QStringList options;
    for (const std::string& each : command.options) {
        const QString option = toQString(each);
        const QString name = option.section(u'=', 0, 0);
        if (name == "-regkey") {
            for (const QString& key : option.section(u'=', 1).split(u',', Qt::SkipEmptyParts))
                job.environment << "IGC_" + key + (key.contains(u'=') ? "" : "=1");
        } else if (name == "-device-id") {
            job.target = "intel:" + option.section(u'=', 1);
        } else if (!name.startsWith("-platform") && name != "-rev-id" && name != "-debug") {
            options << option;
        }
    }
    if (command.vectorCompiler)
        options << "-vc-codegen";
    job.compilerOptions = options;
    return job;
}

Result<PassesRun> runPasses(const Job& job, bool asText, const std::stop_token& stop) {
    PassesRun run;
    std::vector<protocol::PassDeclared> passes;
    protocol::PassDeclared running;
    const auto blame = [&](Status status, const protocol::StepLog& log) {
        run.status = status;
        run.failure =
            toQString("error in " + running.key() + ": " + log.failure + '\n' + log.backtrace).trimmed();
    };
    const auto onEvent = [&](protocol::Event&& event) -> Result<> {
        if (const auto* rejection = std::get_if<protocol::Rejected>(&event))
            return fail(toError(*rejection, job.input));
        if (auto* pass = std::get_if<protocol::PassDeclared>(&event))
            passes.push_back(std::move(*pass));
        if (const auto* started = std::get_if<protocol::StepStarted>(&event);
            started != nullptr && started->pass < passes.size())
            running = passes[started->pass];
        if (auto* printed = std::get_if<protocol::ModulePrinted>(&event))
            run.module = std::move(printed->text);
        if (const auto* finished = std::get_if<protocol::StepFinished>(&event)) {
            if (running.stageKind != StageKind::Input ||
                protocol::isFailure(finished->status)) // the rest is ocloc's chatter
                (running.name == protocol::kErrorsOfPasses ? run.collectedErrors : run.messages) +=
                    finished->log.output;
            if (protocol::isFailure(finished->status))
                blame(finished->status, finished->log);
        }
        return {};
    };
    const Ending ending = TRY(engineOf(job).run(
        job, {.task = protocol::Task::Compile, .wantsBitcode = !asText, .stop = stop}, {.onEvent = onEvent}));
    if (ending.kind == Ending::Kind::Died) {
        run.messages += ending.log.output;
        blame(ending.status, ending.log);
    }
    return run;
}

} // namespace irscope
