#include "core/worker/Diagnostics.h"

#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>

namespace irscope::worker {
namespace {

using protocol::RemarkKind;

class Handler final : public llvm::DiagnosticHandler {
public:
    explicit Handler(Recorder& recorder) : recorder_(recorder) {}

    /// These cost time, so a recording has them only if the user's options ask. `size-info` would count every
    /// instruction after every pass.
    bool isAnalysisRemarkEnabled(llvm::StringRef pass) const override {
        return (recorder_.channel().request().explains && pass != "size-info") ||
               DiagnosticHandler::isAnalysisRemarkEnabled(pass);
    }
    bool isAnyRemarkEnabled() const override { return true; }
    bool isPassedOptRemarkEnabled(llvm::StringRef /*pass*/) const override { return true; }
    bool isMissedOptRemarkEnabled(llvm::StringRef /*pass*/) const override { return true; }

    bool handleDiagnostics(const llvm::DiagnosticInfo& diagnostic) override {
        const auto* remark = llvm::dyn_cast<llvm::DiagnosticInfoOptimizationBase>(&diagnostic);
        if (remark != nullptr && diagnostic.getSeverity() == llvm::DS_Remark)
            handleRemark(*remark);
        else
            handleMessage(diagnostic);
        return true;
    }

private:
    void handleRemark(const llvm::DiagnosticInfoOptimizationBase& remark) {
        if (!remark.isEnabled())
            return;
        const auto argument = [&](llvm::StringRef key) {
            const auto* found =
                llvm::find_if(remark.getArgs(), [&](const auto& each) { return each.Key == key; });
            return found != remark.getArgs().end() ? found->Val : std::string();
        };
        recorder_.addRemark({.kind = remark.isPassed()   ? RemarkKind::Passed
                                     : remark.isMissed() ? RemarkKind::Missed
                                                         : RemarkKind::Analysis,
                             .function = remark.getFunction().getName().str(),
                             .location = remark.isLocationAvailable() ? remark.getLocationStr() : "",
                             .message = remark.getMsg(),
                             .name = remark.getRemarkName().str(),
                             .callee = argument("Callee"),
                             .caller = argument("Caller")});
    }

    void handleMessage(const llvm::DiagnosticInfo& diagnostic) {
        std::string message;
        llvm::raw_string_ostream out(message);
        llvm::DiagnosticPrinterRawOStream printer(out);
        diagnostic.print(printer);

        const llvm::DiagnosticSeverity severity = diagnostic.getSeverity();
        llvm::errs() << llvm::LLVMContext::getDiagnosticMessagePrefix(severity) << ": "
                     << llvm::StringRef(message).rtrim() << '\n';
        if (severity == llvm::DS_Error && !recorder_.channel().request().asIgcOpt)
            recorder_.markFailed(protocol::Status::Error, message);
    }

    Recorder& recorder_;
};

} // namespace

void reportDiagnostics(llvm::LLVMContext& context, Recorder& recorder) {
    context.setDiagnosticHandler(std::make_unique<Handler>(recorder));
}

} // namespace irscope::worker
