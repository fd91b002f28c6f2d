ParserOverridesDescription.builder()
    .parserOverride("id", LONG)
    .parserOverride("amount", DOUBLE)
    .parserOverride("placed", "localDate[yyyy-MM-dd]")
    .build();
