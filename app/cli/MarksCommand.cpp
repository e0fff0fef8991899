// irscope marks
#include "app/cli/Output.h"
#include "core/breakpoints/Breakpoint.h"
#include "core/trace/RecorderLock.h"
#include "core/trace/StepNames.h"

namespace irscope::cli {
namespace {

class MarksCommand final : public Command {
public:
    Summary summary() const override {
        return {.name = "marks",
                .purpose = "List or change the breakpoints, bookmarks and notes that a trace keeps",
                .example = "irscope marks blur.irscope --bookmark 'sroa#1' --note 'the array stays'"};
    }

    void declare(Syntax& syntax) override {
        syntax.required("TRACE", path_, kTraceHelp);
        syntax.optional("--bookmark", step_, "bookmark this step");
        syntax.optional("--note", note_, "the bookmark's note");
        syntax.optional("--break", argument_, "add a breakpoint: what `irscope find` would look for");
        syntax.optional("--kind", kind_, kKindHelp);
        syntax.optional("--function", function_, "the breakpoint is only for this function");
        syntax.flag("--remove", removes_, "remove that bookmark or breakpoint instead");
        syntax.flag("--json", json_, kJsonHelp);
    }

    Result<ExitStatus> execute() override {
        const Trace trace = TRY(Trace::open(path_));
        Marks marks = Marks::of(trace);
        if (TRY(edit(trace.timeline(), marks)) && !marks.storeIn(trace))
            return fail("cannot write the marks into " + path_,
                        RecorderLock::isHeld(path_)
                            ? "Another irscope is writing it. Try again when that has finished."
                            : "Make a copy that you may write to.");
        if (json_) {
            print(QJsonDocument(marks.toJson()));
            return Success;
        }
        for (const Breakpoint& breakpoint : marks.breakpoints)
            printLine((breakpoint.enabled ? "break where " : "(off) break where ") + breakpoint.describe());
        for (const auto& [step, note] : marks.bookmarks)
            printLine("step " + QString::number(step) + ", " + describeStep(trace.timeline(), step) +
                      (note.isEmpty() ? "" : ": " + note));
        return Success;
    }

private:
    /// Whether there was anything to do.
    Result<bool> edit(const Timeline& timeline, Marks& marks) const {
        if (step_.isEmpty() && !note_.isEmpty())
            return fail("the note has no step", "Name one with --bookmark.");
        if (const int step = step_.isEmpty() ? -1 : TRY(findStep(timeline, step_)); removes_)
            marks.bookmarks.erase(step);
        else if (step >= 0 && (!note_.isEmpty() || !marks.bookmarks.contains(step)))
            marks.bookmarks[step] = note_;
        if (kind_.isEmpty() && argument_.isEmpty())
            return !step_.isEmpty();
        const Breakpoint breakpoint =
            TRY(makeBreakpoint(timeline, kind_.isEmpty() ? "text" : kind_, argument_, function_));
        const std::size_t count = marks.breakpoints.size();
        marks.toggle(breakpoint);
        if ((marks.breakpoints.size() < count) != removes_)
            marks.toggle(breakpoint);
        return true;
    }

    QString path_, step_, note_, argument_, kind_, function_;
    bool removes_ = false;
    bool json_ = false;
};

} // namespace

std::unique_ptr<Command> marksCommand() {
    return std::make_unique<MarksCommand>();
}

} // namespace irscope::cli
