#include "views/remarks/RemarksPane.h"

#include "views/session/Notice.h"
#include "views/source/SourceFollower.h"
#include "views/table/Table.h"

#include <QComboBox>
#include <QLineEdit>
#include <QToolBar>
#include <QVBoxLayout>

namespace irscope {
namespace {

constexpr std::size_t kMostRemarks = 5'000;

} // namespace

RemarksPane::RemarksPane(Session& session)
    : Pane(session), kinds_(new QComboBox), pass_(new QLineEdit),
      table_(new Table(tr("Remarks"), {tr("Kind"), tr("Pass"), tr("Remark"), tr("Times"), tr("Where")},
                       {{2, 5}, {4, 3}})) {
    kinds_->setAccessibleName(tr("Kind of remark"));
    kinds_->addItems(QStringList{tr("all kinds")} + remarkKinds());
    pass_->setAccessibleName(tr("Pass of the remarks"));
    pass_->setPlaceholderText(tr("Pass"));
    pass_->setClearButtonEnabled(true);
    controls().addWidget(kinds_);
    controls().addWidget(pass_);
    ownOnly_ =
        addSwitch("remarks/function", tr("This Function Only"),
                  tr("Only the remarks on the current function, and on the kernels that hold it"), false);
    column().addWidget(table_, 1);
    setFocusProxy(table_);

    connect(kinds_, &QComboBox::currentIndexChanged, this, &RemarksPane::invalidate);
    connect(pass_, &QLineEdit::textChanged, this, &RemarksPane::invalidate);
    connect(&session, &Session::currentFunctionChanged, this, &RemarksPane::invalidate);
    connect(table_, &Table::rowChosen, this, [this](int row) { goTo(*listed_[row]); });
}

void RemarksPane::startFind() {
    pass_->selectAll();
    pass_->setFocus();
}

void RemarksPane::reset() {
    loading_.cancel();
    loadedInFull_.reset();
    content_ = {};
    list();
}

RemarkFilter RemarksPane::filter() const {
    const QString& function = session().currentFunction();
    RemarkFilter wanted{.pass = pass_->text().trimmed()};
    if (kinds_->currentIndex() > 0)
        wanted.kind = static_cast<Remark::Kind>(kinds_->currentIndex() - 1);
    if (ownOnly_->isChecked())
        wanted.functions = session().functions()->kernelsHolding(function) << function;
    return wanted;
}

void RemarksPane::refresh(const Trace& trace, const Selection& /*selection*/) {
    if (session().isRecording()) {
        notice().inform(tr("The remarks come when the compiler has finished."));
        return;
    }
    if (applied_ != filter())
        list();
    const bool isFull = facts().require(FullRemarks());
    if (std::exchange(loadedInFull_, isFull) != isFull) {
        loaded_.reset();
        loading_.start([trace](const std::stop_token& stop) { return load(trace, stop); },
                       [this](const Result<Content>& content) {
                           content_ = content.value_or(Content());
                           loaded_ = content.map([](const Content&) {});
                           list();
                           invalidate();
                       });
    }
    if (loaded_ && !*loaded_)
        notice().warn(loaded_->error());
    else if (isFull && !loaded_)
        notice().inform(tr("Reading the remarks…"));
    else if (isFull)
        notice().inform(listed_.size() == kMostRemarks
                            ? tr("These are the first %L1. The filters lead to the others.").arg(kMostRemarks)
                        : !listed_.empty()         ? QString()
                        : content_.remarks.empty() ? tr("The compiler made no remarks.")
                                                   : tr("No remark matches the filters."));
}

Result<RemarksPane::Content> RemarksPane::load(const Trace& trace, const std::stop_token& stop) {
    Content content;
    content.remarks = TRY(remarksOf(trace, stop));
    for (const Remark& remark : content.remarks)
        if (remark.location && !content.files.contains(remark.location->file))
            content.files[remark.location->file] =
                sourceOf(trace.job(), *remark.location).value_or(std::string());
    return content;
}

void RemarksPane::list() {
    const RemarkFilter& wanted = applied_.emplace(filter());
    const std::optional<Trace>& trace = session().trace();
    const Functions& functions = *session().functions();
    QHash<QString, std::vector<std::string_view>> linesOf;
    for (const auto& [name, text] : std::as_const(content_.files).asKeyValueRange())
        linesOf[name] = splitLines(text);
    listed_.clear();
    std::vector<Table::Row> rows;
    for (const Remark& remark : content_.remarks) {
        if (!wanted.accepts(remark) || listed_.size() == kMostRemarks)
            continue;
        listed_.push_back(&remark);
        QString where = functions.nameOf(remark.function);
        if (const std::optional<SourceLocation>& at = remark.location; at && trace) {
            const std::vector<std::string_view>& lines = linesOf[at->file];
            where = quoteSource(trace->job(), *at,
                                at->line <= std::ssize(lines) ? toQString(lines[at->line - 1]) : QString());
        }
        rows.push_back({{.text = remarkKinds()[static_cast<int>(remark.kind)],
                         .warns = remark.kind <= Remark::Kind::Missed},
                        {.text = remark.pass},
                        {.text = remark.readableMessage(functions.names())},
                        numberCell(remark.count > 1 ? std::optional(remark.count) : std::nullopt),
                        {.text = where, .tip = (where + u'\n' + fullNameOf(remark.function)).trimmed()}});
    }
    table_->setRows(rows);
}

void RemarksPane::goTo(const Remark& remark) {
    session().selectStep(remark.step);
    if (remark.location && !content_.files[remark.location->file].empty())
        SourceFollower::of(session()).showLine(
            {.locations = {*remark.location}, .file = content_.files[remark.location->file]});
}

} // namespace irscope
