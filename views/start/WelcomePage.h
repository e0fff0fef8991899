// What the window shows with no file: the questions that irscope answers, the examples and the recent files.
#pragma once

#include "views/start/Questions.h"

#include <QWidget>

class QTreeWidget;

namespace irscope {

class WelcomePage : public QWidget {
    Q_OBJECT

public:
    WelcomePage();

Q_SIGNALS:
    void fileChosen(const QString& path);
    /// The question is one of `questions()`.
    void exampleChosen(const irscope::Question& question);
    /// By its object name.
    void actionRequested(const QString& action);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* listQuestions();
    void setUpFiles();

    QTreeWidget* files_;
};

} // namespace irscope
