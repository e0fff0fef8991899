#include "views/source/SourceFollower.h"

#include "views/session/LineFollower.h"

namespace irscope {

SourceFollower& SourceFollower::of(Session& session) {
    auto* follower = session.findChild<SourceFollower*>(QString(), Qt::FindDirectChildrenOnly);
    return follower != nullptr ? *follower : *new SourceFollower(session);
}

SourceFollower::SourceFollower(Session& session) : QObject(&session), session_(session) {
    connect(&session, &Session::runReplaced, this, [this] {
        loading_.cancel();
        isLoading_ = false;
        map_.reset();
        failure_.reset();
        clear();
    });
    connect(&session, &Session::traceChanged, this, [this] {
        const std::optional<Trace>& trace = session_.trace();
        if (map_ && trace &&
            map_->trace().timeline().lastRecordedStep() != trace->timeline().lastRecordedStep())
            map_.reset();
        if (waiting_)
            loadMap();
    });
    connect(&session, &Session::textPicked, this, [this](const std::string& text) {
        const std::optional<Trace>& trace = session_.trace();
        if (const auto line = trace ? sourceLineSpelledIn(text, trace->job()) : std::nullopt; line && *line)
            showLine(**line);
        else if (line)
            report(toSentences(line->error()));
    });
    connect(&session, &Session::selectionChanged, this, [this] {
        if (!line_)
            return;
        searching_.cancel();
        if (std::exchange(code_, std::nullopt))
            Q_EMIT changed();
    });
}

void SourceFollower::clear(PickedIn pane) {
    pickedIn_ = pane;
    searching_.cancel();
    waiting_ = {};
    line_.reset();
    code_.reset();
    needsReplay_ = false;
    session_.light({});
    report({});
}

void SourceFollower::showLine(SourceLine line) {
    clear(PickedIn::Diff);
    line_ = std::move(line);
    report({});
}

void SourceFollower::visit(const history::Spot& instruction) {
    session_.pointAt({.function = instruction.function, .line = instruction.line});
    session_.follower().follow(instruction);
    pickInstructions(PickedIn::Diff, {instruction});
}

void SourceFollower::wantMap() {
    if (map_ || waiting_)
        return;
    waiting_ = [this] { report({}); };
    loadMap();
}

void SourceFollower::report(const QString& status) {
    status_ = status;
    Q_EMIT changed();
}

void SourceFollower::pickInstructions(PickedIn pane, std::vector<history::Spot> instructions, bool inferred) {
    line_.reset();
    begin(pane, [this, instructions = std::move(instructions), inferred] {
        searching_.start(
            [map = map_, instructions](const std::stop_token&) { return sourceLineOf(*map, instructions); },
            [this, inferred](Result<SourceLine> line) {
                if (!line) {
                    report(toSentences(line.error()));
                    return;
                }
                line->inferred |= inferred;
                line_ = *std::move(line);
                report({});
                // The diff would scroll away from the line that was just picked in it.
                if (pickedIn_ != PickedIn::Diff)
                    lightCode(/*mayChangeFunction=*/false);
            });
    });
}

void SourceFollower::pickLine(SourceLine line, bool mayChangeFunction) {
    line_ = std::move(line);
    begin(PickedIn::Source, [this, mayChangeFunction] {
        report({});
        lightCode(mayChangeFunction);
    });
}

void SourceFollower::begin(PickedIn pane, std::function<void()> work) {
    searching_.cancel();
    pickedIn_ = pane;
    code_.reset();
    session_.light({});
    waiting_ = std::move(work);
    loadMap();
}

/// The map may cost a whole compilation, so it is made only when something is picked.
void SourceFollower::loadMap() {
    const std::optional<Trace>& trace = session_.trace();
    if (!trace)
        return;
    if (map_) {
        std::exchange(waiting_, {})();
        return;
    }
    const SourceMap::Basis basis = SourceMap::basisOf(*trace);
    const bool compiles = basis == SourceMap::Basis::LineTables;
    needsReplay_ = compiles && !session_.permit();
    const bool waits = compiles && trace->run().outcome == Outcome::Unfinished && session_.isRecording();
    report(failure_       ? toSentences(*failure_)
           : needsReplay_ ? tr("This trace has no source lines. Running the compiler again gives them.")
           : waits        ? tr("The source lines come when the compiler has finished.")
           : compiles     ? tr("Compiling a copy with line tables, to find the source lines…")
                          : QString());
    if (basis == SourceMap::Basis::None || failure_ || needsReplay_ || waits ||
        std::exchange(isLoading_, true))
        return;
    loading_.start(
        [trace = *trace, permit = session_.permit().value_or(Permit())](const std::stop_token& stop) {
            return SourceMap::of(trace, {.permit = permit, .stop = stop});
        },
        [this](Result<std::shared_ptr<const SourceMap>> map) {
            isLoading_ = false;
            if (map)
                map_ = *std::move(map);
            else
                failure_ = map.error();
            if (waiting_)
                loadMap();
        });
}

void SourceFollower::lightCode(bool mayChangeFunction) {
    if (!line_ || !map_ || session_.selection().step >= map_->trace().timeline().stepCount())
        return;
    const CodeQuery query{.locations = line_->locations,
                          .selection = session_.selection(),
                          .function = session_.currentFunction(),
                          .searchesAllFunctions = mayChangeFunction};
    searching_.start([map = map_, functions = session_.functions(), query](
                         const std::stop_token& stop) { return codeLinesOf(*map, *functions, query, stop); },
                     [this, mayChangeFunction](Result<CodeLines> code) {
                         if (code && !code->isInDiff) {
                             session_.selectFunction(code->function);
                             lightCode(/*mayChangeFunction=*/false);
                             return;
                         }
                         if (code && mayChangeFunction)
                             session_.setCurrentFunction(code->function);
                         code_ = code.value_or(CodeLines());
                         session_.light(code_->lines);
                         report(code ? QString() : toSentences(code.error()));
                     });
}

} // namespace irscope
