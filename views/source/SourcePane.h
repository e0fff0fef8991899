// The source line that the instruction last picked, in the diff or in the assembly, comes from.
#pragma once

#include "views/session/Pane.h"

namespace irscope {

class CodeView;
class FindBar;

class SourcePane : public Pane {
    Q_OBJECT

public:
    explicit SourcePane(Session& session);

    void startFind() override;

protected:
    void refresh(const Trace& trace, const Selection& selection) override;
    void reset() override { location_.reset(); }

private:
    void present(std::string_view source);

    CodeView* view_;
    FindBar* findBar_;
    std::optional<SourceLocation> location_;
    LatestJob loading_;
};

} // namespace irscope
