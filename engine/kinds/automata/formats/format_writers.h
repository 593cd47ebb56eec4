#pragma once

#include "kinds/automata/formats/pattern_writer.h"

namespace tessera {

void writeRle(const PatternSource& source, const ByteSink& sink);
void writePlaintext(const PatternSource& source, const ByteSink& sink);
void writeLife106(const PatternSource& source, const ByteSink& sink);
void writeMacrocell(const PatternSource& source, const ByteSink& sink);
void writePngPattern(const PatternSource& source, const ByteSink& sink);

/// "CXRLE Pos=-1,-1 Gen=0 Rule=B3/S23", for a format that has no place for these.
std::string settingsProse(const PatternSource& source);
/// The comments and the rule's definition, as PatternDraft::addProse reads them. Each line starts
/// with the marker.
std::string proseLines(const PatternSource& source, std::string_view marker);

} // namespace tessera
