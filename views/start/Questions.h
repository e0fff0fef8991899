// The questions that the start page offers, each with an example that answers it.
#pragma once

#include <QStringList>

#include <span>

class QWidget;

namespace irscope {

class Session;

/// Actions are named by their object names.
struct Question {
    QString text;
    QString answer; ///< what irscope does about it
    QString ownInput;
    QString openingAction; ///< it asks for `ownInput`

    QString example;      ///< in the folder of examples
    QString secondTarget; ///< if set, the example is compiled for this too
    QString action;       ///< it shows the answer

    QString examplePath() const;
};

std::span<const Question> questions();

/// Call it as the example is opened. Once that is recorded, it does what leads to the answer, unless the user
/// has turned to another input.
void leadToAnswer(const Question& question, Session& session, QWidget& window);

} // namespace irscope
