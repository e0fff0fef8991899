// A lit test, to read and to edit, with FileCheck's verdict on each CHECK line and the output that it saw.
#pragma once

#include "core/lit/Runner.h"
#include "views/session/Pane.h"

class QComboBox;

namespace irscope {

class CodeView;
class FileEditor;
class FindBar;

class ChecksPane : public Pane {
    Q_OBJECT

public:
    explicit ChecksPane(Session& session);

    void startFind() override;
    bool mayDiscard() override;

protected:
    void refresh(const Trace& trace, const Selection& selection) override;
    void reset() override;

private:
    struct Outcome {
        lit::Test test;
        lit::TestResult result;
    };

    /// A check, and the output that it looked at.
    struct Link {
        lit::Check check;
        std::size_t output = 0;
    };

    bool showText(const Input& input);
    void explainAbsence(const Job& job);
    void present(const Outcome& outcome, std::size_t line);
    void listLines(const Outcome& outcome, std::size_t chosen);
    void showChecks(const std::vector<lit::Checking>& checkings);
    void showOutput(std::size_t output);
    void followCheck(int line);
    void followOutput(int line);
    void rerun();
    bool save();

    QComboBox* runLine_;
    QComboBox* standIn_;
    QAction* save_;
    QWidget* texts_;
    FileEditor* editor_;
    CodeView* output_;
    std::array<FindBar*, 2> findBars_; ///< of the editor, and of the output

    QString path_; ///< of the test in the editor
    bool isCurrent_ = false;
    std::vector<Link> links_;
    std::vector<std::string> outputs_;
    std::optional<std::size_t> shownOutput_;
    LatestJob running_{LatestJob::Pace::Long};
};

} // namespace irscope
