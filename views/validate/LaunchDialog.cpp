#include "views/validate/LaunchDialog.h"

#include "views/session/Notice.h"
#include "views/session/Saving.h"
#include "views/theme/Theme.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QJsonDocument>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>

namespace irscope {
namespace {

/// It stands for the bytes of a file that was read earlier, which would be too many to show.
constexpr const char* kKeptBytes = "kept";

} // namespace

LaunchDialog::LaunchDialog(QWidget* parent, Trace trace, const QString& kernel, const QString& shortName,
                           const std::optional<validate::Launch>& last)
    : QDialog(parent), trace_(std::move(trace)), kernel_(kernel), groups_(new QLineEdit),
      groupSize_(new QLineEdit), seed_(new QSpinBox), seeds_(new QSpinBox), arguments_(new QPlainTextEdit),
      notice_(new Notice) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Launch of %1").arg(shortName));
    auto* form = new QFormLayout(this);
    const auto add = [&](const QString& label, QWidget* field) {
        field->setAccessibleName(QString(label).remove(u'&'));
        form->addRow(label, field);
    };
    add(tr("&Groups"), groups_);
    add(tr("Group si&ze"), groupSize_);
    add(tr("&First seed"), seed_);
    add(tr("Laun&ches"), seeds_);
    add(tr("&Arguments"), arguments_);
    for (QLineEdit* size : {groups_, groupSize_})
        size->setPlaceholderText(tr("X,Y,Z; chosen if empty"));
    seed_->setRange(1, std::numeric_limits<int>::max());
    seeds_->setRange(0, 1'000'000);
    seeds_->setSpecialValueText(tr("as many as take about a second"));
    arguments_->setFont(theme::codeFont());
    arguments_->setTabChangesFocus(true);
    const validate::Launch earlier = last.value_or(validate::Launch());
    QStringList names;
    for (const protocol::Argument& argument : earlier.arguments)
        names << toQString(argument.name);
    arguments_->setPlaceholderText(names.empty() ? "n=16" : tr("The kernel takes %1.").arg(names.join(", ")));
    auto* help = new QLabel(
        tr("Write one NAME=VALUE on each line; the other arguments are chosen. A value is numbers, a raw or "
           ".npy file, or zero, iota, positive, small, edges or random. Options may follow, as in "
           "table=random,type=i32,count=65536,offset=32768."));
    help->setWordWrap(true);
    form->addRow(QString(), help);
    form->addRow(notice_);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText(tr("&Validate"));
    const auto addButton = [&](const QString& text, const std::function<void()>& run) {
        QPushButton* button = buttons->addButton(text, QDialogButtonBox::ResetRole);
        connect(button, &QPushButton::clicked, this, run);
        return button;
    };
    addButton(tr("Fill in the &Last"), [=, this] { present(earlier); })->setEnabled(last.has_value());
    addButton(tr("&Open…"), [this] { load(); });
    addButton(tr("&Save…"), [this] { save(); });
    connect(buttons, &QDialogButtonBox::accepted, this, &LaunchDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &LaunchDialog::reject);
    form->addRow(buttons);
    present(validate::keptLaunch(trace_, kernel).value_or(std::nullopt).value_or(validate::Launch()));
    resize(fontMetrics().averageCharWidth() * 90, sizeHint().height());
}

void LaunchDialog::present(const validate::Launch& launch) {
    presented_ = launch;
    groups_->setText(validate::toString(launch.groups));
    groupSize_->setText(validate::toString(launch.groupSize));
    seed_->setValue(static_cast<int>(launch.seed));
    seeds_->setValue(static_cast<int>(launch.seeds));
    QStringList lines;
    for (protocol::Argument argument : launch.arguments) {
        if (argument.fill == protocol::Fill::Bytes) {
            argument.fill = protocol::Fill::Numbers;
            argument.numbers = {kKeptBytes};
        }
        lines << toQString(argument.name) + u'=' + validate::toString(argument);
    }
    arguments_->setPlainText(lines.join(u'\n'));
}

Result<validate::Launch> LaunchDialog::launch() const {
    const auto groups = TRY(validate::parseSize(groups_->text()));
    const auto groupSize = TRY(validate::parseSize(groupSize_->text()));
    validate::Launch launch{.kernel = toBytes(kernel_),
                            .groups = groups,
                            .groupSize = groupSize,
                            .seed = static_cast<std::uint32_t>(seed_->value()),
                            .seeds = static_cast<std::uint32_t>(seeds_->value())};
    if (launch.groups == presented_.groups && launch.groupSize == presented_.groupSize &&
        launch.seed == presented_.seed)
        launch.leftOut = presented_.leftOut;
    for (const QString& line : arguments_->toPlainText().split(u'\n')) {
        if (line.trimmed().isEmpty())
            continue;
        if (!line.contains(u'='))
            return fail("'" + line + "' has no value", "Write NAME=VALUE, as in n=16.");
        const QString name = line.section(u'=', 0, 0).trimmed();
        const QString value = line.section(u'=', 1).trimmed();
        const auto earlier =
            std::ranges::find(presented_.arguments, toBytes(name), &protocol::Argument::name);
        const bool isKept = value.section(u',', 0, 0) == kKeptBytes && earlier != presented_.arguments.end();
        protocol::Argument argument =
            TRY(validate::parseArgument(name, isKept ? value.section(u',', 1) : value));
        if (isKept)
            std::tie(argument.fill, argument.bytes) = std::tie(earlier->fill, earlier->bytes);
        validate::setArgument(launch, std::move(argument));
    }
    TRY(validate::check(launch));
    return launch;
}

void LaunchDialog::accept() {
    const Result<validate::Launch> wanted = launch();
    if (!wanted) {
        notice_->warn(wanted.error());
        return;
    }
    validate::keepLaunch(trace_, *wanted);
    QDialog::accept();
}

void LaunchDialog::load() {
    const QString path =
        QFileDialog::getOpenFileName(this, tr("Open a Launch"), {}, tr("Launches (*.json);;All files (*)"));
    if (path.isEmpty())
        return;
    if (const Result<validate::Launch> read = validate::readLaunch(path))
        present(*read);
    else
        notice_->warn(read.error());
}

void LaunchDialog::save() {
    const Result<> saved = launch().and_then([this](const validate::Launch& wanted) {
        return askAndSave(this, "launch.json", QJsonDocument(validate::toJson(wanted)).toJson());
    });
    if (!saved)
        notice_->warn(saved.error());
}

} // namespace irscope
