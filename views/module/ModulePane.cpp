#include "views/module/ModulePane.h"

#include "core/replay/Replay.h"
#include "views/session/Notice.h"
#include "views/session/Saving.h"
#include "views/text/FindBar.h"

#include <QToolBar>
#include <QVBoxLayout>

namespace irscope {

ModulePane::ModulePane(Session& session)
    : Pane(session), save_(controls().addAction(tr("Save as…"), this, &ModulePane::save)),
      view_(new CodeView(tr("Module"))), findBar_(new FindBar({view_})) {
    save_->setToolTip(tr("Save the module as it is after this step"));
    column().addWidget(view_, 1);
    column().addWidget(findBar_);
    setFocusProxy(view_);
}

void ModulePane::startFind() {
    findBar_->open();
}

void ModulePane::refresh(const Trace& trace, const Selection& selection) {
    if (step_ == selection.step)
        return;
    loading_.cancel();
    step_.reset();
    save_->setEnabled(false);
    view_->setContent("", Syntax::None);
    if (lacksModule(trace, selection.step) && !session().mayReplay()) {
        offerReplay(tr(
            "The whole module is not in the trace. Running the compiler again, up to this step, gives it."));
        return;
    }
    step_ = selection.step;
    notice().inform(tr("Running the compiler again, up to step %1…").arg(selection.step));
    loading_.start(
        [trace, step = selection.step](const std::stop_token& stop) {
            return moduleAt(trace, step, {.trusted = true, .stop = stop});
        },
        [this, trace](Result<Artifact> module) { present(trace, std::move(module)); });
}

void ModulePane::present(const Trace& trace, Result<Artifact> module) {
    if (!module) {
        notice().warn(module.error());
        return;
    }
    module_ = *std::move(module);
    notice().warn(module_.warning);
    save_->setEnabled(true);
    const Input& input = trace.job().input;
    const UnitKind unit = trace.timeline().passOf(module_.name.toInt()).unitKind;
    const Syntax source = input.isSpirv() ? Syntax::SemicolonAssembly : Syntax::OpenClC;
    view_->setContent(module_.text, unit == UnitKind::None              ? source
                                    : unit == UnitKind::MachineFunction ? Syntax::Mir
                                                                        : Syntax::Ir);
}

void ModulePane::save() {
    const QString name = "step-" + module_.name + (module_.text.starts_with("---") ? ".mir" : ".ll");
    if (const Result<> saved = askAndSave(this, name, QByteArray::fromStdString(module_.text)); !saved)
        notice().warn(saved.error());
}

} // namespace irscope
