#include "core/worker/intel/Engine.h"

#include "core/worker/Debugify.h"
#include "core/worker/IrReader.h"
#include "core/worker/intel/Host.h"
#include "core/worker/intel/Listings.h"
#include "core/worker/intel/Ocloc.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Support/Regex.h>

namespace irscope::worker {
namespace {

using protocol::Language;

/// As `llvm-as` would write it.
std::string toBitcode(const llvm::Module& module) {
    std::string bitcode;
    llvm::raw_string_ostream out(bitcode);
    llvm::WriteBitcodeToFile(module, out, /*ShouldPreserveUseListOrder=*/true);
    return bitcode;
}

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

/// Neither is a device number or an option that ocloc does not know.
void rejectIfJobIsWrong(Channel& channel, llvm::StringRef output) {
    llvm::SmallVector<llvm::StringRef> match;
    if (output.contains("Cannot get HW Info"))
        channel.reject({.cause = "ocloc knows no device '" + channel.request().device + "'",
                        .remedy = "`irscope doctor` lists the devices."});
    if (llvm::Regex("Unrecognized build options: ([^\n]*)").match(output, &match))
        channel.reject({.cause = "ocloc refuses the options: " + match[1].str(),
                        .remedy = "Give --options what `ocloc -options` takes."});
}

std::string firstError(llvm::StringRef output, int status) {
    llvm::SmallVector<llvm::StringRef> match;
    if (llvm::Regex("[Ee]rror: ([^\n]+)(\n(in (kernel|function)[^\n]*))?").match(output, &match))
        return (match[1] + " " + match[3]).str();
    return "the build failed with error code " + std::to_string(status);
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

    Recorder recorder(channel);
    if (ir)
        recorder.recordInput(*ir->module);
    else
        recorder.recordSource();
    if (ir && request.debugify)
        debugify(*ir->module, &recorder);

    Host host(recorder);
    const int status = build(request, device, program());
    if (status != 0 && !host.hasRunPasses())
        rejectIfJobIsWrong(channel, channel.peekOutput());
    if (status != 0 && request.language == Language::OpenClC && !host.hasRunPasses())
        rejectIfSourceIsWrong(channel, channel.peekOutput());
    host.beginFinalStep(status == 0);
    if (status != 0)
        recorder.abandon(protocol::Status::Error, firstError(channel.peekOutput(), status));
    recorder.finish();
    sendListings(channel);
    recorder.complete();
}

} // namespace

void serveWithIgc(Channel& channel) {
    protocol::Described description{.tools = loadIgc(channel)};
    if (channel.request().task == protocol::Task::Describe)
        description.backends = {{.architecture = "intel", .devices = listDevices()}};
    channel.send(std::move(description));

    switch (channel.request().task) {
    case protocol::Task::Describe: channel.done();
    case protocol::Task::Disassemble: disassemble(channel);
    default: compile(channel);
    }
}

} // namespace irscope::worker
