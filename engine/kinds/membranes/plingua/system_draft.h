#pragma once

#include "kinds/membranes/plingua/scope.h"

namespace tessera::membrane {

/// Of each: objects, rules, and the membranes at the start.
inline constexpr Index kSystemLimit = 1 << 20;

/// A system that a program's statements add to. Every method throws SourceError or CountOverflow.
class SystemDraft {
public:
    explicit SystemDraft(bool isTissue);

    void addStructure(const syntax::Statement& statement, const Scope& scope);
    void addContents(const syntax::Statement& statement, const Scope& scope);
    void addRule(const syntax::Statement& statement, const Scope& scope);
    /// Objects named and membranes visited so far.
    Index effort() const { return effort_; }

    System finish(syntax::Spot main) &&;

private:
    struct Contents {
        syntax::Spot spot;
        bool replaces = false;
        std::vector<Amount> objects;
    };

    Index labelOf(const syntax::Label& label, const Scope& scope);
    Index labelOf(const syntax::Bracket& bracket, const Scope& scope);
    std::vector<Amount> amountsOf(const syntax::Items& items, const Scope& scope);
    Multiset multisetOf(const syntax::Items& items, const Scope& scope);
    void addTree(const syntax::Bracket& tree, Index parent, const Scope& scope);
    Rule exchangeOf(const syntax::Statement& statement, const Scope& scope);
    Rule ruleOf(const syntax::Statement& statement, const Scope& scope);

    void fillMembranes();
    void sortObjects();
    void checkAndIndexRules();

    System system_;
    std::map<ObjectName, Index> objects_;
    std::map<std::string, Index> labels_;
    /// By label.
    std::map<Index, Contents> contents_;
    std::multimap<Index, Index> membranesByLabel_;
    /// One for each rule.
    std::vector<syntax::Spot> spots_;
    Index effort_ = 0;
};

} // namespace tessera::membrane
