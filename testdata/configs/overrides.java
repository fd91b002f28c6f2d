@Bean
ParserOverridesDescription riskOverrides () {
return ParserOverridesDescription. builder ()
. parserOverride ( Fields. TENOR , STRING)
. parserOverride ( Fields. PATH_IDS , INT_ARRAY)
. parserOverride ( Fields. DAILY_GAIN , DOUBLE_ARRAY)
. build ();
}
