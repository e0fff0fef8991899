#include "core/worker/intel/TrueModule.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace irscope::worker {

TrueModule::TrueModule(Recorder& recorder) : channel_(recorder.channel()), focus_(recorder.focus()) {
    recorder.onPause([this](std::uint32_t at) { pause(at); });
    if (!isWanted())
        return;
    recorder.onBegin([this](const Unit& unit) {
        if (unit.functions.empty() && exit_ != nullptr)
            for (const llvm::GlobalValue& global : module_->global_values())
                globals_.insert(&global);
        globals_.insert(unit.functions.begin(), unit.functions.end());
    });
}

llvm::Value* TrueModule::orNullIfDeleted(llvm::Value* value) const {
    if (!pause_ || !globals_.contains(value))
        return value;
    return llvm::ConstantPointerNull::get(llvm::Type::getInt8Ty(module_->getContext())->getPointerTo());
}

// An exception could not pass through LLVM, which is built without them, and the child frees nothing anyway.
// NOLINTBEGIN(modernize-avoid-setjmp-longjmp)
bool TrueModule::runAbandonable(const llvm::Module& module, llvm::function_ref<bool()> runPasses) {
    module_ = &module;
    std::jmp_buf here;
    if (setjmp(here) != 0)
        return false;
    exit_ = &here;
    const bool changed = runPasses();
    exit_ = nullptr;
    return changed;
}

void TrueModule::pause(std::uint32_t pause) {
    if (exit_ == nullptr)
        return;
    channel_.flush();
    if (!channel_.forkHelper())
        return;
    for (const llvm::GlobalValue& global : module_->global_values())
        globals_.erase(&global);
    pause_ = pause;
    std::longjmp(*exit_, 1);
}
// NOLINTEND(modernize-avoid-setjmp-longjmp)

void TrueModule::onDump(llvm::function_ref<void(llvm::raw_ostream&)> print) {
    if (!pause_)
        return;
    protocol::ModulePrinted printed{.pause = *pause_};
    llvm::raw_string_ostream out(printed.text);
    if (channel_.request().task == protocol::Task::ShowTrueMetadata)
        out << printMetadata();
    else
        print(out);
    channel_.sendLast(std::move(printed));
}

std::string TrueModule::printMetadata() const {
    std::size_t instructions = 0;
    for (const llvm::Function& function : *module_)
        if (focus_.holds(function))
            instructions += llvm::count_if(llvm::instructions(function), [](const llvm::Instruction& each) {
                return !each.isDebugOrPseudoInst();
            });
    std::string comment = "; " + std::to_string(instructions) + " instructions\n";
    const auto tree =
        llvm::find_if(module_->named_metadata(), // `getNamedMetadata` is intercepted
                      [](const llvm::NamedMDNode& list) { return list.getName() == kMetadataTree; });
    if (tree == module_->named_metadata_end())
        return comment;
    Numbering numbering;
    numbering.watch(*module_);
    const std::string line = numbering.print(*tree);
    return comment + line + numbering.takeDefinitions();
}

} // namespace irscope::worker
