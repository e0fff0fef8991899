// irscope doctor
#include "app/cli/Output.h"
#include "core/engines/Registry.h"

#include <QJsonArray>
#include <QJsonObject>

namespace irscope::cli {
namespace {

constexpr qsizetype kLineWidth = 100;

void printField(const QString& name, const QString& value) {
    if (value.isEmpty())
        return;
    QString line = "  " + name.leftJustified(9);
    for (const QString& word : value.split(u' ')) {
        if (line.size() + word.size() >= kLineWidth)
            printLine(std::exchange(line, QString(11, u' ')));
        line += u' ' + word;
    }
    printLine(line);
}

/// Names each vendor once: "amdgpu: gfx900 gfx902 ...".
void printTargets(const QStringList& targets) {
    for (const Vendor& vendor : vendors()) {
        QStringList devices;
        for (const QString& target : targets)
            if (target.section(u':', 0, 0) == vendor.name)
                devices << target.section(u':', 1);
        if (!devices.empty())
            printField("target", vendor.name + (devices.front().isEmpty() ? "" : ": " + devices.join(u' ')));
    }
}

class DoctorCommand final : public Command {
public:
    Summary summary() const override {
        return {.name = "doctor",
                .purpose = "Show what is installed, what that allows, and what to install",
                .example = "irscope doctor"};
    }

    void declare(Syntax& syntax) override { syntax.flag("--json", json_, kJsonHelp); }

    Result<ExitStatus> execute() override {
        QJsonArray json;
        for (const Finding& finding : checkInstallation()) {
            json.append(QJsonObject{{"name", finding.name},
                                    {"available", finding.available},
                                    {"versions", finding.versions},
                                    {"allows", finding.allows},
                                    {"targets", QJsonArray::fromStringList(finding.targets)},
                                    {"problem", finding.problem},
                                    {"remedy", finding.remedy}});
            if (json_)
                continue;
            printLine(finding.name + ": " + (finding.available ? finding.versions : "missing"));
            printField(finding.available ? "allows" : "would add", finding.allows);
            printTargets(finding.targets);
            printField("problem", finding.problem);
            printField("remedy", finding.remedy);
        }
        if (json_)
            print(QJsonDocument(json));
        return Success;
    }

private:
    bool json_ = false;
};

} // namespace

std::unique_ptr<Command> doctorCommand() {
    return std::make_unique<DoctorCommand>();
}

} // namespace irscope::cli
