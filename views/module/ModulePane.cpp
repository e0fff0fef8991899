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
    view_->setContent("", plainText());
    if (!facts().require(ExactModule(selection.step)))
        return;
    step_ = selection.step;
    loading_.start(
        [trace, step = selection.step, permit = session().permit().value_or(Permit())](
            const std::stop_token& stop) { return moduleAt(trace, step, {.permit = permit, .stop = stop}); },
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
    const bool isSource = trace.timeline().passOf(module_.name.toInt()).unitKind == UnitKind::None;
    view_->setContent(module_.text,
                      isSource ? dialectNamed(usualDialectOf(PartKind::Source, trace.job().input.format))
                               : dialectOfModule(module_.text));
}

void ModulePane::save() {
    const QString name = "step-" + module_.name + (module_.text.starts_with("---") ? ".mir" : ".ll");
    if (const Result<> saved = askAndSave(this, name, QByteArray::fromStdString(module_.text)); !saved)
        notice().warn(saved.error());
}

} // namespace irscope
