#include "views/source/SourcePane.h"

#include "views/session/Notice.h"
#include "views/text/FindBar.h"

#include <QToolBar>
#include <QVBoxLayout>

namespace irscope {

SourcePane::SourcePane(Session& session)
    : Pane(session), view_(new CodeView(tr("Source"))), findBar_(new FindBar({view_})) {
    controls().hide();
    column().addWidget(view_, 1);
    column().addWidget(findBar_);
    setFocusProxy(view_);
    connect(&session, &Session::sourcePointedAt, this, [this](const std::optional<SourceLocation>& location) {
        location_ = location;
        invalidate();
    });
}

void SourcePane::startFind() {
    findBar_->open();
}

void SourcePane::refresh(const Trace& trace, const Selection& /*selection*/) {
    const Job& job = trace.job();
    loading_.cancel();
    view_->clear(CodeView::Shade::Linked);
    if (!location_) {
        const bool hasLocations =
            trace.timeline().findPart(PartKind::NamedMetadata, "llvm.dbg.cu").has_value();
        notice().inform(hasLocations
                            ? tr("Click an instruction that has a location, in the diff or in the assembly.")
                            : tr("Without debug info, nothing leads back to the source. The Debug info pane "
                                 "can add it."));
        if (job.input.format == Format::OpenClC || !hasLocations)
            present(job.input.format == Format::OpenClC ? job.input.bytes : "");
        return;
    }
    loading_.start(
        [trace, location = *location_](const std::stop_token&) { return sourceOf(trace.job(), location); },
        [this, location = *location_](const Result<std::string>& source) {
            present(source.value_or(""));
            notice().inform(source ? location.toString()
                                   : location.toString() + ": " + toSentences(source.error()));
            if (source) {
                view_->shade(location.line - 1, CodeView::Shade::Linked);
                view_->reveal(std::min(location.line, view_->lines()) - 1);
            }
        });
}

void SourcePane::present(std::string_view source) {
    if (view_->content() != source.substr(0, source.size() - (source.ends_with('\n') ? 1 : 0)))
        view_->setContent(source, Syntax::OpenClC);
}

} // namespace irscope
