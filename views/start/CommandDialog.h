// The two questions about a build command: which one, and whether one from a database may run.
#pragma once

#include <QString>

#include <optional>

class QWidget;

namespace irscope {

struct TypedCommand {
    QString text;
    QString folder;
};

std::optional<TypedCommand> askForCommand(QWidget* parent);

enum class CommandAnswer : std::uint8_t { Run, UseDefaults, Cancel };

CommandAnswer askAboutCommand(QWidget* parent, const QString& description);

} // namespace irscope
