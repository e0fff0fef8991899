#include "core/worker/record/Recorder.h"

#include "core/worker/Debugger.h"
#include "core/worker/IrReader.h"
#include "core/worker/record/GlobalSnapshot.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/ErrorHandling.h>

namespace irscope::worker {
namespace {

using protocol::Status;
using protocol::UnitKind;

void onFatalError(void* recorder, const char* reason, bool /*crashDiagnostics*/) {
    llvm::errs() << "LLVM ERROR: " << reason << '\n';
    static_cast<Recorder*>(recorder)->abandon(Status::Error, reason);
}

/// IGC marks its library's functions in a way that LLVM forbids, in every kernel that calls one.
std::string withoutHabitsOfIgc(llvm::StringRef complaint) {
    std::string rest;
    for (bool skipsNext = false; !complaint.empty();) {
        const auto [line, later] = complaint.split('\n');
        const bool isHabit = line == "Attribute 'builtin' can only be applied to a callsite.";
        if (!std::exchange(skipsNext, isHabit) && !isHabit)
            rest.append(line).push_back('\n');
        complaint = later;
    }
    return rest;
}

} // namespace

Recorder::Recorder(Channel& channel)
    : channel_(channel), pipeline_(channel), focus_(channel),
      moduleWatcher_(changes_, numbering_, ids_, focus_, channel.request().exhaustive),
      machineWatcher_(changes_, numbering_, ids_, channel.request().exhaustive),
      scans_(channel.request().task == protocol::Task::Record ||
             channel.request().task == protocol::Task::ShowModule ||
             channel.request().task == protocol::Task::Debug) {
    llvm::install_fatal_error_handler(onFatalError, this);
}

void Recorder::recordInput(const llvm::Module& module) {
    if (channel_.request().frontEnd.empty() && channel_.request().ancestors.empty()) {
        pipeline_.enterStage("Input", protocol::StageKind::Input);
        begin(pipeline_.add({.name = "Input", .argument = "input", .kind = protocol::StepKind::Input}));
    } else {
        beginWithSource(UnitKind::Module);
    }
    watch(module);
    finish();
}

void Recorder::recordSource() {
    beginWithSource(UnitKind::None);
    finish();
}

/// A front end has run before the worker started. Its step is left open.
void Recorder::beginWithSource(UnitKind frontEndMakes) {
    const protocol::Request& request = channel_.request();
    pipeline_.enterStage("Input", protocol::StageKind::Input);
    begin(pipeline_.add({.name = "Input",
                         .argument = "input",
                         .unitKind = UnitKind::None,
                         .kind = protocol::StepKind::Input}));
    const auto show = [&](const std::string& text, const std::string& dialect) {
        changes_.reportIfDifferent({.kind = protocol::PartKind::Source,
                                    .name = request.input.name,
                                    .text = text,
                                    .dialect = dialect});
    };
    if (request.ancestors.empty())
        show(request.sourceText, {});
    for (const protocol::Ancestor& ancestor : request.ancestors) {
        show(ancestor.text, ancestor.dialect);
        const bool isLast = &ancestor == &request.ancestors.back() && request.frontEnd.empty();
        begin(pipeline_.add({.name = ancestor.pass, .unitKind = isLast ? frontEndMakes : UnitKind::None}));
    }
    if (request.frontEnd.empty())
        return;
    begin(pipeline_.add({.name = request.frontEnd, .unitKind = frontEndMakes}));
    llvm::errs() << request.frontEndOutput;
}

void Recorder::watch(const llvm::Module& module) {
    module_ = &module;
    focus_.resolveIn(module);
    moduleWatcher_.watch(module);
    lastScanned_.reset();
    changes_.removeMissing(protocol::PartKind::Source, [](const std::string&) { return false; });
}

/// The unit of the last step was scanned a moment ago, and after a module pass everything was.
bool Recorder::needsScanBefore(const Unit& unit) const {
    return !lastScanned_ || (!lastScanned_->empty() && *lastScanned_ != unit.survivors());
}

void Recorder::catchUpOn(Interlude kind, PassId pass, const Unit& unit) {
    finish();
    expectChanges();
    catchUp(unit, std::pair(pass, kind));
}

void Recorder::catchUp(const Unit& unit, std::optional<std::pair<PassId, Interlude>> cause) {
    finish();
    if (module_ == nullptr || !scans_ || !needsScanBefore(unit) || !focus_.meets(unit))
        return;
    scan(unit);
    if (!changes_.empty()) {
        announce(cause ? pipeline_.interludeOf(cause->first, cause->second) : pipeline_.betweenPasses(),
                 unit);
        finish();
    }
}

void Recorder::begin(PassId pass, const Unit& unit) {
    if (!focus_.meets(unit)) {
        beginUnkept(pass, unit);
        return;
    }
    catchUp(unit);
    if (stepCount_ > 0)
        pauseIfWanted(2 * stepCount_ - 1);
    if (onBegin_)
        onBegin_(unit);
    announce(pass, unit);
}

void Recorder::beginUnkept(PassId pass, const Unit& unit) {
    finish();
    expectChanges();
    if (onBegin_)
        onBegin_(unit);
    channel_.sendIfDying(open(pass, unit, State::Unkept));
}

/// Returns the event that announces it.
const protocol::Event& Recorder::open(PassId pass, const Unit& unit, State state) {
    auto& started = std::get<protocol::StepStarted>(start_);
    started.pass = pass;
    started.loop = unit.loop;
    const auto functions = unit.survivors();
    started.functions.resize(functions.size());
    for (std::size_t index = 0; index < functions.size(); ++index)
        if (const llvm::StringRef name = functions[index]->getName();
            name.empty() || name != started.functions[index])
            started.functions[index] = nameOf(*functions[index]);
    unit_ = unit;
    step_ = {.pass = pass, .start = Clock::now(), .state = state};
    return start_;
}

void Recorder::dropUnkept() {
    pipeline_.noteRun(step_.pass, result_.status);
    channel_.retract();
    channel_.takeOutput();
    clearResult();
    step_.state = State::Closed;
}

void Recorder::pauseIfWanted(std::uint32_t pause) {
    const std::vector<std::uint32_t>& pauses = channel_.request().pauses;
    if (onPause_ && module_ != nullptr && std::ranges::binary_search(pauses, pause))
        onPause_(pause);
    if (!pauses.empty() && pause >= pauses.back())
        channel_.done();
}

void Recorder::announce(PassId pass, const Unit& unit) {
    if (pipeline_.isInterlude(pass))
        ++address_.interludes;
    else if (stepCount_ > 0)
        address_ = {.passes = address_.passes + 1};

    channel_.send(open(pass, unit, State::Kept));
    channel_.flush();
    if (channel_.request().task == protocol::Task::Debug && channel_.request().step == address_)
        awaitDebugger(channel_);
}

void Recorder::scan(const Unit& unit) {
    lastScanned_ = unit.survivors();
    // Machine passes leave the IR alone, but for instruction selection, which may split edges in it.
    const bool irIsFinal = unit.machineCode != nullptr && machineWatcher_.hasSeen(*unit.machineCode);
    if (!irIsFinal)
        machineWatcher_.expectIrChanges();
    if (unit.functions.empty() || channel_.request().exhaustive)
        moduleWatcher_.scanEverything();
    else if (!irIsFinal)
        moduleWatcher_.scanAround(*lastScanned_);
    if (unit.machineCode == nullptr || !focus_.holds(unit.machineCode->getFunction()))
        return;
    machineWatcher_.scan(*unit.machineCode);
    if (!irIsFinal && machineWatcher_.hasSeen(*unit.machineCode))
        moduleWatcher_.retire(unit.machineCode->getFunction());
    const llvm::Function* earlier = std::exchange(lastInMachineCode_, &unit.machineCode->getFunction());
    if (earlier != nullptr && machineModule_ != nullptr && earlier != lastInMachineCode_ &&
        machineModule_->getMachineFunction(*earlier) == nullptr)
        machineWatcher_.forget(*earlier);
}

void Recorder::finish() {
    if (step_.state == State::Unkept && channel_.request().verifyEach && module_ != nullptr)
        verifyChanges(unit_);
    if (step_.state == State::Unkept)
        dropUnkept();
    if (step_.state == State::Closed)
        return;
    result_.nanoseconds = std::chrono::nanoseconds(Clock::now() - step_.start).count();
    if (module_ != nullptr && scans_) {
        scan(unit_);
        if (numbering_.hasDefinitions())
            result_.definitions = numbering_.takeDefinitions();
    }
    if (!changes_.empty())
        result_.changes = changes_.take();

    const protocol::Request& request = channel_.request();
    if (request.verifyEach && module_ != nullptr && (!result_.changes.empty() || !scans_))
        verifyChanges(unit_);
    const bool shows = request.task == protocol::Task::ShowModule;
    const bool wanted = (shows || request.task == protocol::Task::Debug) && request.step == address_;
    const bool failed = protocol::isFailure(result_.status);
    send();
    if (wanted && shows && module_ != nullptr)
        showModule(unit_);
    if (wanted || failed)
        channel_.done();
    step_.state = State::Closed;
    pauseIfWanted(2 * (stepCount_ - 1));
}

/// Machine code has its own verifier, which only the code generator knows when to run.
void Recorder::verifyChanges(const Unit& unit) {
    if (unit.machineCode != nullptr || result_.status != Status::Ok)
        return;
    std::string complaint = unit.functions.empty() ? verify(*module_) : "";
    llvm::raw_string_ostream out(complaint);
    for (const llvm::Function* function : unit.survivors())
        if (complaint.empty() && !function->isDeclaration())
            llvm::verifyFunction(*function, &out);
    complaint = withoutHabitsOfIgc(complaint);
    if (!complaint.empty())
        markFailed(Status::InvalidIr, complaint);
}

void Recorder::sendModule() {
    if (channel_.request().task != protocol::Task::Compile || module_ == nullptr)
        return;
    protocol::ModulePrinted printed;
    llvm::raw_string_ostream out(printed.text);
    if (channel_.request().wantsBitcode)
        llvm::WriteBitcodeToFile(*module_, out);
    else
        module_->print(out, nullptr);
    channel_.send(std::move(printed));
}

void Recorder::send() {
    pipeline_.noteStep(step_.pass, result_.status);
    if (std::string output = channel_.takeOutput(); !output.empty())
        result_.log.output = std::move(output);
    result_.outputEnd = channel_.outputTaken();
    channel_.send(end_);
    clearResult();
    ++stepCount_;
}

void Recorder::clearResult() {
    result_.status = Status::Ok;
    result_.changes.clear();
    result_.definitions.clear();
    if (!result_.log.empty())
        result_.log = {};
}

void Recorder::markSkipped() {
    result_.status = Status::Skipped;
}

void Recorder::addRemark(protocol::Remark remark) {
    result_.log.remarks.push_back(std::move(remark));
}

void Recorder::markFailed(Status status, const std::string& message) {
    if (step_.state == State::Closed)
        announce(pipeline_.betweenPasses(), {});
    else if (step_.state == State::Unkept)
        announce(step_.pass, unit_);
    if (!protocol::isFailure(result_.status)) {
        result_.status = status;
        result_.log.failure = llvm::StringRef(message).trim().str();
    }
}

void Recorder::abandon(Status status, const std::string& message) {
    markFailed(status, message);
    result_.nanoseconds = std::chrono::nanoseconds(Clock::now() - step_.start).count();
    send();
    channel_.done();
}

void Recorder::complete() {
    finish();
    pipeline_.checkSkips();
    channel_.done();
}

void Recorder::showModule(const Unit& unit) {
    protocol::ModulePrinted printed;
    llvm::raw_string_ostream out(printed.text);
    if (unit.machineCode == nullptr) {
        module_->print(out, nullptr);
    } else {
        llvm::printMIR(out, *module_);
        for (const llvm::Function& function : *module_)
            if (const llvm::MachineFunction* code = machineModule_->getMachineFunction(function))
                compat::printMir(out, *machineModule_, *code);
    }
    channel_.send(std::move(printed));
    channel_.done();
}

} // namespace irscope::worker
