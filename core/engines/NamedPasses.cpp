#include "core/engines/NamedPasses.h"

#include "core/engines/JobRequest.h"
#include "core/engines/PlainCommand.h"
#include "core/engines/Planner.h"
#include "core/job/IrFacts.h"
#include "core/support/ScratchFolder.h"
#include "core/support/Text.h"

namespace irscope {

Result<QStringList> listPasses(int llvm) {
    const Engine engine = TRY(findEngine(llvm));
    const auto listed = TRY(ask<protocol::PassesListed>(engine, {.task = protocol::Task::ListPasses}));
    QStringList names;
    for (const std::string& name : listed.names)
        names << toQString(name);
    return names;
}

JobOptions optionsForBuiltInPasses(const protocol::OptCommand& command, int llvm) {
    QStringList options;
    for (const std::string& option : command.options)
        options << toQString(option);
    return {.llvm = llvm,
            .passes = toQString(command.pipeline()),
            .codegen = false,
            .verifyEach = command.verifiesEach,
            .compilerOptions = joinOptions(options)};
}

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
    job.compilerOptions = options.join(u' ');
    return job;
}

Result<QString> whatIgcLacks(const protocol::OptCommand& command, const Input& input,
                             const std::stop_token& stop) {
    if (!command.error.empty())
        return QString();
    if (command.opaquePointers.value_or(false) || scanIr(input.bytes).opaquePointers)
        return "the installed IGC reads only typed pointers, and this needs opaque ones";
    // With an empty module, nothing is left that IGC could refuse but the command itself.
    Result<Job> job = planJob({.path = "empty.ll"}, optionsForIntelsPasses(command), stop);
    const Result<PassesRun> run = job.and_then([&](Job& planned) {
        planned.asIgcOpt = true;
        return runPasses(planned, /*asText=*/true, stop);
    });
    if (stop.stop_requested())
        return fail("the test was cancelled");
    TRY(ScratchFolder().check());
    return run ? QString() : toSentences(run.error());
}

Result<PassesRun> runPasses(const Job& job, bool asText, const std::stop_token& stop) {
    protocol::Request request = TRY(requestFor(job, protocol::Task::Compile));
    request.wantsBitcode = !asText;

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
            if (running.stage != "Input" ||
                protocol::isFailure(finished->status)) // the rest is ocloc's chatter
                (running.name == protocol::kErrorsOfPasses ? run.collectedErrors : run.messages) +=
                    finished->log.output;
            if (protocol::isFailure(finished->status))
                blame(finished->status, finished->log);
        }
        return {};
    };
    const Engine engine = TRY(findEngine(job.llvm));
    const Ending ending =
        TRY(runWorker(engine, std::move(request), processOptionsFor(job, stop), {.onEvent = onEvent}));
    if (ending.kind == Ending::Kind::Died) {
        run.messages += ending.log.output;
        blame(ending.status, ending.log);
    }
    return run;
}

} // namespace irscope
