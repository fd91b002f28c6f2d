package tsfile

// Statistics sum up the values of a page, a chunk or a series that are not
// null. Boolean has First, Last and IntSum; Text has First and Last; String has
// no sum; Blob and Vector have only Count and the times.
type Statistics struct {
	Count                 int64
	Start, End            int64 // the first and the last time
	Min, Max, First, Last Value
	IntSum                int64   // Boolean, Int32, Date
	Sum                   float64 // Int64, Timestamp, Float, Double
}

// Value is one value, in the field that matches its Column's slice.
type Value struct {
	Int   int64
	Float float64
	Bytes []byte
}
