#include "core/worker/intel/Engine.h"

#include "core/protocol/BuildId.h"
#include "core/worker/Debugify.h"
#include "core/worker/IrReader.h"
#include "core/worker/intel/ChosenPasses.h"
#include "core/worker/intel/Host.h"
#include "core/worker/intel/Listings.h"
#include "core/worker/intel/Ocloc.h"
#include "core/worker/intel/WarmUp.h"
#include "core/worker/lowering/Versions.h"

#include <llvm/Support/Regex.h>

namespace irscope::worker {
namespace {

using protocol::Language;

/// A mistake in OpenCL C is bad input, not a failure of the compiler.
void rejectIfSourceIsWrong(Channel& channel, llvm::StringRef output) {
    llvm::SmallVector<llvm::StringRef> match;
    if (!llvm::Regex("^(.*):([0-9]+):([0-9]+): (fatal )?error: (.*)$", llvm::Regex::Newline)
             .match(output, &match))
        return;
    // The front end calls the main file by a number.
    const bool inMainFile = llvm::all_of(match[1], llvm::isDigit) || match[1] == "input.cl";
    protocol::Rejected rejection{
        .cause = match[5].str(),
        .remedy = "Correct the source, or give the front end its -I and -D with --options.",
        .file = inMainFile ? channel.request().input.name : match[1].str()};
    match[2].getAsInteger(10, rejection.line);
    match[3].getAsInteger(10, rejection.column);
    channel.reject(std::move(rejection));
}

/// A device or an option that ocloc does not know is bad input too.
void rejectIfJobIsWrong(Channel& channel, llvm::StringRef output) {
    llvm::SmallVector<llvm::StringRef> match;
    if (output.contains("Cannot get HW Info"))
        channel.reject({.cause = "ocloc knows no device '" + channel.request().device + "'",
                        .remedy = "`irscope doctor` lists the devices."});
    if (llvm::Regex("Unrecognized build options: ([^\n]*)").match(output, &match))
        channel.reject({.cause = "ocloc refuses the options: " + match[1].str(),
                        .remedy = "Give --options what `ocloc -options` takes."});
}

void rejectIfRequestIsWrong(Channel& channel) {
    rejectIfJobIsWrong(channel, channel.peekOutput());
    if (channel.request().language == Language::OpenClC)
        rejectIfSourceIsWrong(channel, channel.peekOutput());
}

[[noreturn]] void compile(Channel& channel) {
    const protocol::Request& request = channel.request();
    const std::string device = resolveDevice(channel);
    std::optional<OwnedModule> ir;
    if (request.language == Language::LlvmIr)
        ir = readModule(channel);
    const auto program = [&] { return ir ? toBitcode(*ir->module) : request.input.bytes; };

    askForListings(request);
    // Only a watched compiler can skip passes.
    if (request.task == protocol::Task::DumpVisa && request.skips.empty()) {
        if (ir && request.debugify)
            debugify(*ir->module, nullptr);
        build(request, device, program());
        sendListings(channel);
        channel.done();
    }

    std::optional<PassList> chosen;
    if (request.passes)
        chosen.emplace(channel);

    Recorder recorder(channel);
    if (ir)
        recorder.recordInput(*ir->module);
    else
        recorder.recordSource();
    if (ir && request.debugify)
        debugify(*ir->module, &recorder);

    if (chosen) {
        ChosenPasses passes(recorder, *std::move(chosen), ir ? ir->module.get() : nullptr);
        const int status = passes.compile(device);
        if (!passes.hasRunPasses())
            rejectIfRequestIsWrong(channel);
        recorder.abandon(protocol::Status::Error, firstError(channel.peekOutput(), status));
    }

    Host host(recorder);
    const int status = build(request, device, program());
    if (status != 0 && !host.hasRunPasses())
        rejectIfRequestIsWrong(channel);
    host.beginFinalStep(status == 0);
    if (status != 0)
        recorder.abandon(protocol::Status::Error, firstError(channel.peekOutput(), status));
    recorder.finish();
    sendListings(channel);
    recorder.complete();
}

} // namespace

void serveWithIgc(Channel& channel) {
    if (channel.request().task == protocol::Task::Execute ||
        channel.request().task == protocol::Task::Validate)
        lowering::runKernel(channel);
    protocol::Described description{.tools = loadIgc(channel)};
    if (channel.request().task == protocol::Task::Describe)
        description.backends = {{.architecture = "intel", .devices = listDevices()}};
    else
        protocol::addBuildId(description.tools, "libigc.");
    channel.send(std::move(description));

    switch (channel.request().task) {
    case protocol::Task::Describe: channel.done();
    case protocol::Task::ListPasses:
        warmUp(channel.request(), [] { return false; });
        channel.send(protocol::PassesListed{.names = registeredPassesOfIgc()});
        channel.done();
    case protocol::Task::Disassemble: disassemble(channel);
    default: compile(channel);
    }
}

} // namespace irscope::worker
