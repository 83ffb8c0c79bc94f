/* libclang, loaded when a worker gets its first job: `cx.getCursorType` is clang_getCursorType. */
#pragma once

#include <clang-c/Index.h>
#include <stdbool.h>

#include "base/sym.h"

// clang-format off
#define LIBCLANG_FUNCTIONS(X) \
    X(CXXMethod_isDefaulted) X(CXXMethod_isDeleted) X(CXXMethod_isPureVirtual) X(CXXMethod_isStatic) \
    X(Cursor_Evaluate) X(Cursor_getArgument) X(Cursor_getNumArguments) X(Cursor_getVarDeclInitializer) \
    X(Cursor_hasAttrs) X(Cursor_hasVarDeclExternalStorage) X(Cursor_isAnonymous) \
    X(Cursor_isAnonymousRecordDecl) X(Cursor_isBitField) X(Cursor_isInlineNamespace) X(EvalResult_dispose) \
    X(EvalResult_getAsDouble) X(EvalResult_getAsLongLong) X(EvalResult_getKind) X(EvalResult_isUnsignedInt) \
    X(File_isEqual) X(Range_isNull) X(Type_getNamedType) X(Type_getSizeOf) \
    X(Type_getTemplateArgumentAsType) X(Type_visitFields) X(createIndex) X(disposeSourceRangeList) \
    X(disposeString) X(disposeTranslationUnit) X(equalCursors) X(equalLocations) X(equalRanges) \
    X(equalTypes) X(getArgType) X(getArrayElementType) X(getArraySize) X(getBinaryOperatorKindSpelling) \
    X(getCString) X(getCanonicalType) X(getChildDiagnostics) X(getCursor) X(getCursorBinaryOperatorKind) \
    X(getCursorDefinition) X(getCursorExtent) X(getCursorLinkage) X(getCursorLocation) \
    X(getCursorReferenced) X(getCursorResultType) X(getCursorSemanticParent) X(getCursorSpelling) \
    X(getCursorTLSKind) X(getCursorType) X(getCursorUnaryOperatorKind) X(getDiagnosticInSet) \
    X(getDiagnosticLocation) X(getDiagnosticSetFromTU) X(getDiagnosticSeverity) X(getDiagnosticSpelling) \
    X(getEnumConstantDeclValue) X(getFieldDeclBitWidth) X(getFile) X(getFileLocation) X(getFileName) \
    X(getInclusions) X(getLocationForOffset) X(getNullCursor) X(getNumArgTypes) X(getNumDiagnosticsInSet) \
    X(getNumOverloadedDecls) X(getOverloadedDecl) X(getPointeeType) X(getRangeEnd) X(getRangeStart) \
    X(getSkippedRanges) X(getSpecializedCursorTemplate) X(getSpellingLocation) X(getTemplateCursorKind) \
    X(getTranslationUnitCursor) X(getTypeDeclaration) X(getTypeSpelling) X(getTypedefDeclUnderlyingType) \
    X(getUnaryOperatorKindSpelling) X(isConstQualifiedType) X(isCursorDefinition) X(isDeclaration) \
    X(isExpression) X(isFunctionTypeVariadic) X(isInvalidDeclaration) X(isPODType) X(isPreprocessing) \
    X(isReference) X(isStatement) X(parseTranslationUnit2) X(saveTranslationUnit) X(visitChildren)
// clang-format on

#define LIBCLANG_POINTER(name) __typeof__(clang_##name) *name;

typedef struct {
    CXIndex index;
    LIBCLANG_FUNCTIONS(LIBCLANG_POINTER)
} Libclang;

extern Libclang cx;

/* NULL once it is loaded, or else why it cannot be. */
Sym cx_load(const char *path);
/* Disposes of the string. */
Sym cx_sym(CXString string);
Sym cx_name(CXCursor cursor);
bool cx_is_function(enum CXCursorKind kind);
bool cx_is_class(enum CXCursorKind kind);
