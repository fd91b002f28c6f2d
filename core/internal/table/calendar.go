package table

// SecondsPerDay is the length of every day: there are no leap seconds.
const SecondsPerDay = 86400

// The calendar is the proleptic Gregorian one. Its years are counted here from
// 1 March, which puts the leap day last, in eras of 400 years.
const (
	daysPerEra = 146097
	epochDay   = 719468 // 1970-01-01, counted from 0000-03-01
)

// FloorDiv divides by a positive d, rounding down, so that the rest is never negative.
func FloorDiv(n, d int64) (quotient, rest int64) {
	quotient = n / d
	rest = n - quotient*d
	if rest < 0 {
		return quotient - 1, rest + d
	}
	return quotient, rest
}

// DaysFromCivil returns the days from 1970-01-01 to a valid date.
func DaysFromCivil(y, m, d int) int64 {
	if m <= 2 {
		y, m = y-1, m+12
	}
	era, rest := FloorDiv(int64(y), 400)
	year := uint32(rest)
	day := year*365 + year/4 - year/100 + (153*uint32(m-3)+2)/5 + uint32(d-1)
	return era*daysPerEra + int64(day) - epochDay
}

// CivilFromDays is the inverse of DaysFromCivil.
func CivilFromDays(days int64) (y, m, d int) {
	era, rest := FloorDiv(days+epochDay, daysPerEra)
	quarters := uint32(rest)*4 + 3
	century := quarters / daysPerEra
	quarters = (quarters - century*daysPerEra) | 3
	year := quarters / 1461
	day := (quarters - year*1461) / 4
	month := (5*day + 2) / 153
	y, m, d = int(era)*400+int(century*100+year), int(month)+3, int(day-(153*month+2)/5)+1
	if m > 12 {
		return y + 1, m - 12, d
	}
	return y, m, d
}

// DaysInMonth returns the length of a month from 1 to 12.
func DaysInMonth(y, m int) int {
	switch {
	case m != 2:
		return 30 + (m+m>>3)&1
	case y%4 == 0 && (y%100 != 0 || y%400 == 0):
		return 29
	}
	return 28
}
